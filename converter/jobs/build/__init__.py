"""`build`. `pipeline.py` has its stages, and `kinds.py` the kinds of input."""
