"""Where changed documents go: back to their table, dataset or files, or into a copy."""
