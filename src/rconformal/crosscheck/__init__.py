"""Check one language against the other."""
