"""Word files, and what wikis export under that name."""
