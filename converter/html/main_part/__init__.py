"""Finding the main part of a page: blocks → features → scores → the choice."""
