"""Words and texts, for both domains."""
