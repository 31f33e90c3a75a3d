"""Whether a text is still in step with its original, or with its parent."""
