# The R half of migration.py: train, make prediction sets, and save both beside the data.
library(rtemis)

set.seed(2026)
part <- sample(rep(c("training", "calibration", "new"), c(70, 50, 30)))
rows <- split(iris, part)
rows$new <- features(rows$new)

model <- train(rows$training, hyperparameters = setup_Ranger(num_trees = 200L), verbosity = 0L)
config <- setup_SplitConformal(alpha = 0.1, score = "APS")
sets <- conformal(model, rows$new, rows$calibration, config = config, verbosity = 0L)

saveRDS(model, "model.rds")
saveRDS(sets, "sets.rds")
write.csv(rows$calibration, "calibration.csv", row.names = FALSE)
write.csv(rows$new, "new.csv", row.names = FALSE)
