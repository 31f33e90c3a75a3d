"""The `html` commands."""
