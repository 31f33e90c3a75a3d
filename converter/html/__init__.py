"""Links, rewriting, load order, tables and main text of HTML. No I/O."""
