"""Markdown → requirement → triples. No I/O."""
