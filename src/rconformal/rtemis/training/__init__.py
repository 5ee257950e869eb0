"""`train`: from a data frame to a single or a resampled model."""
