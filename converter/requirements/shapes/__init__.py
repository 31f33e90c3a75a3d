"""The second stage: a file → its items.

A file is one item (`whole_file`), or holds many. Each shape of those is one module, and one row of the table
in `split`, and gives excerpts; `items` reads their text.
"""
