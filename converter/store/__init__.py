"""The data directory: .ttl files, store generations, queries and remote stores."""
