"""rtemis's regression and classification metrics."""
