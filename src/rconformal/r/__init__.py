"""What base R supplies."""
