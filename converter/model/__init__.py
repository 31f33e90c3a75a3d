"""Records, findings, errors, settings, vocabulary and IRIs."""
