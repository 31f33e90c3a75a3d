"""Tags in source files, and test results. Pure: no I/O."""
