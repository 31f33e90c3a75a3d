"""Atomic files, permissions, locks and versioned SQLite files."""
