"""Where extracted rows and texts go: a dataset file, a database table or a folder."""
