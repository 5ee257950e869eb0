# Run lines in R. r_runner.py sends a request as JSON and gets the answers back as JSON; typed.py
# describes the values in both.

version_of <- function(package) {
  if (nzchar(system.file(package = package))) format(utils::packageVersion(package)) else character()
}

# Values in ----------------------------------------------------------------------------------------

decode <- function(typed) {
  values <- typed[["values"]]
  x <- switch(typed[["type"]],
    "NULL" = return(NULL),
    list = lapply(values, decode),
    data.frame = structure(
      lapply(typed[["columns"]], decode),
      class = "data.frame",
      row.names = unlist(typed[["row.names"]]) %||% .set_row_names(typed[["nrow"]])
    ),
    factor = factor(
      decode_vector(values, "character"),
      levels = as.character(typed[["levels"]]), ordered = isTRUE(typed[["ordered"]])
    ),
    decode_vector(values, typed[["type"]])
  )
  if (!is.null(typed[["names"]])) names(x) <- as.character(typed[["names"]])
  if (!is.null(typed[["dim"]])) {
    dim(x) <- unlist(typed[["dim"]])
    if (!is.null(typed[["rownames"]])) rownames(x) <- as.character(typed[["rownames"]])
    if (!is.null(typed[["colnames"]])) colnames(x) <- as.character(typed[["colnames"]])
  }
  x
}

decode_vector <- function(values, type) {
  values[lengths(values) == 0] <- list(NA)
  if (type == "double") {
    # One by one, because a vector that held "Inf" would turn its numbers into 15-digit text.
    return(vapply(values, as.double, 0))
  }
  x <- unlist(values)
  if (type == "integer" && any(abs(c(0, x)) > .Machine$integer.max, na.rm = TRUE)) type <- "double"
  as.vector(x, type)
}

# Values out ---------------------------------------------------------------------------------------

json <- function(text) structure(text, class = "json")
json_array <- function(items) json(paste0("[", paste(items, collapse = ","), "]"))
json_value <- function(x) {
  jsonlite::toJSON(x, auto_unbox = TRUE, json_verbatim = TRUE, na = "null")
}

# By hand, because jsonlite renames a field whose name is empty.
json_object <- function(fields) {
  keys <- vapply(as.character(names(fields)), json_value, "")
  json(paste0("{", paste0(keys, ":", unlist(fields), collapse = ",", recycle0 = TRUE), "}"))
}

record <- function(...) json_value(Filter(Negate(is.null), list(...)))
text_array <- function(x) if (!is.null(x)) I(as.character(x))

# 17 digits identify a double.
double_array <- function(x) {
  text <- sub("^-0$", "-0.0", sprintf("%.17g", x))
  text[!is.finite(x)] <- paste0('"', text[!is.finite(x)], '"')
  json_array(replace(text, text == '"NA"', "null"))
}

encode <- function(x, request) {
  if (is.null(x)) return(record(type = "NULL"))
  classes <- sub("^.*::", "", class(x))
  known <- intersect(classes, names(request$properties))
  if (inherits(x, "S7_object") && length(known)) {
    wanted <- intersect(unlist(request$properties[[known[1]]]), S7::prop_names(x))
    props <- lapply(stats::setNames(nm = wanted), read_property, x = x, request = request)
    return(record(
      type = "object", class = classes[1], props = json_object(encode_entries(props, request))
    ))
  }
  if (is.factor(x)) {
    return(record(
      type = "factor", levels = text_array(levels(x)), values = text_array(x),
      ordered = if (is.ordered(x)) TRUE
    ))
  }
  if (is.data.frame(x)) {
    rows <- attr(x, "row.names")
    return(record(
      type = "data.frame", nrow = nrow(x), columns = json_object(lapply(x, encode, request)),
      row.names = if (is.character(rows)) I(rows)
    ))
  }
  if (is.list(x) && !is.object(x)) {
    values <- json_array(unlist(encode_entries(x, request)))
    return(record(type = "list", values = values, names = if (length(x)) text_array(names(x))))
  }
  if (!typeof(x) %in% c("double", "integer", "logical", "character")) {
    return(record(type = "opaque", class = classes[1]))
  }
  cells <- as.vector(unclass(x))
  is_matrix <- length(dim(x)) > 1
  record(
    type = typeof(x), values = if (is.double(x)) double_array(cells) else I(cells),
    names = text_array(names(x)), dim = if (is_matrix) dim(x),
    rownames = if (is_matrix) text_array(rownames(x)),
    colnames = if (is_matrix) text_array(colnames(x)), positions = attr(x, "positions")
  )
}

encode_entries <- function(x, request) {
  entries <- lapply(x, encode, request)
  fingerprints <- which(names(x) %in% request$fingerprint_names & !vapply(x, is.null, NA))
  entries[fingerprints] <- list(record(type = "opaque", class = request$fingerprint_class))
  entries
}

# The R halves of vocabulary.py --------------------------------------------------------------------

as_positions <- function(x) {
  if (is.list(x)) lapply(x, as_positions) else structure(as.integer(x), positions = TRUE)
}

read_property <- function(x, name, request) {
  value <- if (inherits(x, "S7_object")) S7::prop(x, name) else x[[name]]
  is_positions <- inherits(x, "S7_object") && name %in% request$position_properties
  if (is_positions && !is.null(value)) as_positions(value) else value
}

take_rows <- function(x, at) if (is.null(dim(x))) x[at] else x[at, , drop = FALSE]

vocabulary <- function(request) {
  list(
    prop = function(x, name) {
      if (is.matrix(x)) x[, name] else read_property(x, name, request)
    },
    item = function(x, which) {
      if (inherits(x, "rtemis::Resampler")) x <- read_property(x, "resamples", request)
      if (is.matrix(x)) x[, which] else x[[which]]
    },
    data_frame = function(...) data.frame(..., check.names = FALSE),
    as_matrix = function(frame) as.matrix(frame, rownames.force = FALSE),
    positions = as_positions,
    rows = take_rows,
    other_rows = function(x, at) take_rows(x, setdiff(seq_len(NROW(x)), at)),
    columns = function(frame, names) frame[, names, drop = FALSE],
    with_column = function(frame, name, values) `[[<-`(frame, name, value = values),
    c = c, seq = seq, list = list, head = utils::head, replace = replace,
    # What rconformal.r has
    set_seed = set.seed, runif = stats::runif, rnorm = stats::rnorm, sample = sample,
    round = round, format = format, factor = factor, print = print,
    predict = stats::predict, plot = plot
  )
}

# Running ------------------------------------------------------------------------------------------

# A line can call the vocabulary and the package's exports, and nothing else.
build_call <- function(node, functions) {
  if (!is.null(node[["value"]])) return(decode(node[["value"]]))
  if (!is.null(node[["name"]])) return(as.name(node[["name"]]))
  name <- node[["function"]]
  if (!exists(name, functions, mode = "function", inherits = FALSE)) {
    stop(errorCondition(paste0("R has no function '", name, "' here."), class = "unknown_name"))
  }
  arguments <- lapply(node[["arguments"]], build_call, functions)
  names(arguments) <- sub("^lambda_$", "lambda", as.character(node[["keywords"]]))
  as.call(c(as.name(name), arguments))
}

answer <- function(line, scope, functions, request) {
  if (line$aside) {
    seed <- globalenv()$.Random.seed
    on.exit(assign(".Random.seed", seed, globalenv()))
    scope <- new.env(parent = scope)
  }
  warned <- value <- failure <- NULL
  printed <- utils::capture.output(invisible(tryCatch(
    withCallingHandlers(
      value <- eval(build_call(line$expression, functions), scope),
      warning = function(condition) {
        warned <<- c(warned, conditionMessage(condition))
        tryInvokeRestart("muffleWarning")
      },
      message = function(condition) tryInvokeRestart("muffleMessage")
    ),
    error = function(condition) failure <<- condition
  )))
  result <- list(call = line$text)
  if (!is.null(failure)) {
    result$error <- list(
      class = I(class(failure)), message = paste(conditionMessage(failure), collapse = "\n")
    )
  } else if (!is.null(line$target)) {
    assign(line$target, value, scope)
  } else if (line$prints) {
    result$printed <- I(printed)
  } else {
    result$value <- encode(value, request)
  }
  result$warnings <- text_array(warned)
  json_value(result)
}

run <- function(text) {
  request <- jsonlite::parse_json(text)
  functions <- new.env(parent = baseenv())
  if (request$package != "r") {
    namespace <- suppressMessages(loadNamespace(request$package))
    for (name in getNamespaceExports(namespace)) {
      assign(name, getExportedValue(namespace, name), functions)
    }
  }
  list2env(vocabulary(request), functions)
  scope <- list2env(lapply(request$data, decode), parent = functions)

  if (is.null(globalenv()$.Random.seed)) set.seed(NULL)
  seed <- globalenv()$.Random.seed
  # rpy2 counts as an interactive session, in which rtemis would print in colour.
  previous <- options(width = 80, digits = 7, scipen = 0, rtemis.output_type = "plain")
  grDevices::pdf(NULL)
  on.exit({
    grDevices::dev.off()
    options(previous)
    assign(".Random.seed", seed, globalenv())
  })
  set.seed(request$seed, kind = "default", normal.kind = "default", sample.kind = "default")
  json_array(vapply(request$lines, answer, "", scope, functions, request))
}
