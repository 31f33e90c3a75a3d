"""CSV and JSON Lines files."""
