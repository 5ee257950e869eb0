"""What the forest and the single tree share."""
