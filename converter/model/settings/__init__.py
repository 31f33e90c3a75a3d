"""What reqs2ttl.toml can say."""
