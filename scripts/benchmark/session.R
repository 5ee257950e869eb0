# R's half of the benchmark. Reads one JSON request a line, and answers each after a marker.

if (!all(vapply(c("rtemis", "ranger", "jsonlite"), requireNamespace, NA, quietly = TRUE))) {
  quit(status = 3)
}
suppressMessages(library(rtemis))
options(warn = -1)

bounds <- function(x) c(x@lower, x@upper)
members <- function(region) {
  rows <- seq_along(region@sets)
  owner <- rep(rows, lengths(region@sets))
  labels <- unlist(region@sets)
  vapply(colnames(region@predicted_prob), \(label) rows %in% owner[labels == label], rows > 0)
}

scope <- new.env()
spellings <- c("True" = "TRUE", "lambda_" = "lambda", "verbosity=0" = "verbosity=0L")
read <- function(code) {
  for (python in names(spellings)) code <- gsub(python, spellings[[python]], code, fixed = TRUE)
  str2lang(code)
}
run <- function(code) eval(read(code), scope)

actions <- list(
  clear = function(n_folds) {
    scope <<- list2env(list(n_folds = n_folds), parent = globalenv())
    gc()
    NULL
  },
  define = function(name, code) {
    set.seed(1)
    scope[[name]] <- run(code)
    NULL
  },
  read_frame = function(name, path, n_rows, levels) {
    file <- file(path, "rb")
    on.exit(close(file))
    scope[[name]] <- as.data.frame(lapply(levels, function(labels) {
      values <- readBin(file, "double", n_rows)
      if (length(labels)) factor(labels[values + 1], labels) else values
    }))
    NULL
  },
  time = function(code, clock) {
    now <- if (clock == "cpu") \() sum(proc.time()[1:2]) else \() as.numeric(Sys.time())
    call <- read(code)
    scope$result <- NULL
    set.seed(1)
    start <- now()
    scope$result <- eval(call, scope)
    now() - start
  },
  write_numbers = function(code, path) {
    writeBin(as.numeric(unlist(run(code), use.names = FALSE)), path)
    NULL
  },
  save = function(name, path) saveRDS(scope[[name]], path),
  versions = function() {
    packages <- c("base", "rtemis", "ranger", "rpart", "glmnet", "lightgbm")
    sapply(packages, \(name) format(packageVersion(name)), simplify = FALSE)
  }
)

input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  request <- jsonlite::fromJSON(line)
  reply <- tryCatch(
    list(value = do.call(actions[[request$action]], request$arguments)),
    error = function(error) list(error = conditionMessage(error))
  )
  cat("\nreply:", jsonlite::toJSON(reply, auto_unbox = TRUE, digits = NA, null = "null"), "\n")
  flush(stdout())
}
