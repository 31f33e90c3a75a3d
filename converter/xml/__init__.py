"""Fields and rewriting of XML. No I/O."""
