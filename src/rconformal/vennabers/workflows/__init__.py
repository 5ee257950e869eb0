"""vennabers' workflow layer: scikit-learn models, split, trained and calibrated in one step."""
