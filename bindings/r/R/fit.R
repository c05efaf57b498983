boltz_fit <- function(data, select = NULL, hidden = NULL, learner = NULL, l2 = NULL, alpha = NULL,
                      gamma = NULL, rule = NULL, refit = FALSE, folds = NULL, candidates = NULL,
                      rate = NULL, epochs = NULL, batch = NULL, bootstrap = NULL, graph = NULL,
                      communities = NULL, weights = NULL, weight_kind = NULL, threshold = NULL,
                      na = NULL, missing = NULL, one = NULL, zero = NULL, blank = NULL,
                      seed = NULL, threads = NULL, layers = NULL, tune = FALSE, budget = NULL,
                      validation = NULL, cluster = NULL, columns = NULL, drop = NULL,
                      verbose = NULL, init = NULL, partial = FALSE, max_seconds = NULL,
                      curve = FALSE, probabilities = NULL, ...) {
  inputs <- c("data", "validation", "init", "partial", "...")
  named <- mget(setdiff(names(formals(boltz_fit)), inputs), environment())
  if (!is.null(init) && !inherits(init, "boltz_fit")) refuse("init", "must be a model")
  if (!isTRUE(partial) && !isFALSE(partial)) refuse("partial", "must be TRUE or FALSE")
  answer <- run_fit(if (partial) "partial_fit" else "fit", data, c(named, list(...)), validation,
                    init)
  with_source(answer$models[[1]], answer, data)
}

# An interrupt leaves no value to assign, so the model waits here.
interrupted <- new.env()

boltz_interrupted <- function() interrupted$model

keep_if_interrupted <- function(source, data) {
  kept <- .Call(native_call, "kept", source$read["keeper"], invisible)
  if (length(kept$models) == 0) return()
  interrupted$model <- with_source(kept$models[[1]], source, data)
  message("The fit stopped early; boltz_interrupted() gives its best model so far.")
}

# An operation that fits. It reads the table first, since some arguments refer to its variables.
run_fit <- function(operation, data, arguments, validation = NULL, init = NULL) {
  arguments$seed <- as_seed(arguments[["seed"]])
  options <- arguments[!names(arguments) %in% c("graph", "communities", "verbose")]
  if (is.null(c(options[["columns"]], options[["drop"]])) && names_its_rows(data)) {
    refuse("data", "has the names of its columns for its rows, so it is an adjacency matrix, and ",
           "no table of observations; use `graph` to fit its edges to such a table")
  }
  table <- table_of(data, options, "data", names(init$thresholds))
  read <- call_library(operation, table$options, data = table$data, model = init$json,
                       read_only = TRUE)
  # Validation rows have weights only in a named column.
  if (!is_name(options[["weights"]])) table$options$weights <- NULL
  if (!is.null(validation)) {
    validation <- table_of(validation, list(), "validation", read$variables)$data
  }
  communities <- as_communities(arguments[["communities"]], read$variables)
  reading <- options[intersect(c("weights", "weight_kind", "na", "missing"), names(options))]
  source <- list(read = read, communities = communities, reading = Filter(Negate(is.null), reading))
  if (operation == "fit") on.exit(keep_if_interrupted(source, data))
  c(call_library(operation, table$options, data = read$data, validation = validation,
                 model = init$json, graph = as_graph(arguments[["graph"]], read$variables),
                 communities = communities, keeper = read$keeper, verbose = arguments[["verbose"]]),
    source)
}

boltz_load <- function(file) {
  as_model(call_library("load", file = as_path(file))$models[[1]])
}

boltz_save <- function(model, file, to = NULL) {
  check_model(model)
  call_library("save", list(to = to), model = model$json, file = as_path(file))
  invisible(model)
}

# The library never sees the names of rows. data.frame() writes "low mood" as low.mood.
names_its_rows <- function(data) {
  if (length(dim(data)) != 2 || nrow(data) != ncol(data) || nrow(data) < 2) return(FALSE)
  rows <- rownames(data)
  anyNA(suppressWarnings(as.double(rows))) && setequal(make.names(rows), make.names(colnames(data)))
}

# With the label for 1 where that is no plain yes, as in "sex = Male".
shown_names <- function(model) call_library("load", model = model$json)$models[[1]]$shown_names

# It keeps the text of the model's file and no pointer, so it can be saved or sent to a worker.
as_model <- function(view) {
  variables <- view$variables
  weiadj <- matrix(0, length(variables), length(variables), dimnames = list(variables, variables))
  ends <- cbind(view$edges$a, view$edges$b)
  weiadj[ends] <- weiadj[ends[, 2:1, drop = FALSE]] <- view$edges$weight
  thresholds <- stats::setNames(view$biases, variables)
  units <- view$hidden_units
  coding <- view$coding
  coding[!is.na(coding$threshold), c("zero", "one")] <- NA
  structure(list(
    weiadj = weiadj,
    thresholds = thresholds,
    graph = weiadj,
    intercepts = thresholds,
    edges = view$edges,
    hidden = list(
      weights = matrix(view$hidden_weights, length(variables), length(units), byrow = TRUE,
                       dimnames = list(variables, units)),
      thresholds = stats::setNames(view$hidden_biases, units),
      edges = view$hidden_edges
    ),
    coding = coding,
    converged = view$converged,
    check = view$check,
    curve = view$curve,
    notes = as_notes(view$diagnostics),
    nobs = NA_real_,
    json = view$json
  ), class = "boltz_fit")
}

# A model with what it keeps of how it was fitted, for later queries.
with_source <- function(view, answer, data = NULL, rows = answer$read$rows) {
  model <- as_model(view)
  model$notes <- rbind(as_notes(answer$read$diagnostics), model$notes)
  model$nobs <- rows
  model$communities <- answer$communities
  model$data <- data
  model$reading <- answer$reading
  model
}

# For qgraph::getWmat(), through which its functions take a network.
weight_matrix <- function(x, ...) x$weiadj
