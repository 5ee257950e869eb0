"""`conformal`: from a model to prediction intervals and sets."""
