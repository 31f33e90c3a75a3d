"""The commands that work on XML documents."""
