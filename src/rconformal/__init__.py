"""rtemis's conformal prediction and vennabers' calibration, with R's answers and without R."""
