"""The elastic net by coordinate descent, with the numbers of R's glmnet.

The method is that of Friedman, Hastie and Tibshirani (2010), "Regularization paths for generalized
linear models via coordinate descent", with the screening of Tibshirani et al. (2012), "Strong rules
for discarding predictors in lasso-type problems". R stops well short of the optimum, so its numbers
depend on the order of the updates and on each stopping rule. That is why no library solver serves.
"""
