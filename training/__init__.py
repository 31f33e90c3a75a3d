"""Scripts that make the trained files of the package."""
