"""The `xml` commands."""
