"""Where documents come from and go back to."""
