"""A document's tables, as rows and as triples."""
