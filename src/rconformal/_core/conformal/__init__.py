"""The mathematics of conformal prediction."""
