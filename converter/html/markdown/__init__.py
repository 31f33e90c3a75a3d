"""A tree as Markdown that renders back to the same text and structure, with no raw HTML."""
