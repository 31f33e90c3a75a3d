"""The one way to read a build."""
