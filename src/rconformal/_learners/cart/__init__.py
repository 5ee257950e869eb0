"""One classification or regression tree, with the predictions of R's rpart."""
