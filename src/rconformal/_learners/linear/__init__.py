"""Linear models: the model matrix, the linear predictor and the GLM."""
