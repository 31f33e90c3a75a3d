"""Which files of a repository hold requirements, and which are documents."""
