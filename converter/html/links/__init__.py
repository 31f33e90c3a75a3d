"""A document's links: finding them, changing them, and the order that they ask for."""
