"""Where folds and tuning candidates run."""
