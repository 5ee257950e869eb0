"""Grid search over a learner's settings."""
