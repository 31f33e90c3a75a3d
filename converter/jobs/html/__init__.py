"""The commands that work on HTML documents: links, relink, tables and text."""
