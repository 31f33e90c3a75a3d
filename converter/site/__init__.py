"""The pages. Each module that `paths.py` names has `show`, and `triples` if it is also RDF."""
