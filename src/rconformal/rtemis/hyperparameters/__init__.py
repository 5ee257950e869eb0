"""The `setup_*` function of each learner, and what they share."""
