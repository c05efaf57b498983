boltz_fit <- function(data, select = NULL, hidden = NULL, learner = NULL, l2 = NULL, alpha = NULL,
                      gamma = NULL, rule = NULL, refit = FALSE, folds = NULL, candidates = NULL,
                      rate = NULL, epochs = NULL, batch = NULL, bootstrap = NULL, graph = NULL,
                      communities = NULL, weights = NULL, weight_kind = NULL, threshold = NULL,
                      na = NULL, missing = NULL, one = NULL, zero = NULL, blank = NULL,
                      seed = NULL, threads = NULL, layers = NULL, tune = FALSE, budget = NULL,
                      validation = NULL, cluster = NULL, columns = NULL, drop = NULL,
                      verbose = NULL) {
  job <- prepare_fit(data, mget(names(formals(boltz_fit))[-1], environment()))
  if (!is.null(validation)) job$options$validation <- read_like(job, validation)$pointer
  with_source(as_model(run_job(FitModel, job)), data, job)
}

run_job <- function(work, job) {
  watched(work, job$table$pointer, job$options, verbose = job$options[["verbose"]])
}

# With the variables and codings of the job's table, which a model without edges carries. That
# model's own check is of no interest.
read_like <- function(job, rows) {
  plain <- suppressWarnings(
    watched(FitModel, job$table$pointer, list(select = "none"), verbose = FALSE)
  )
  reading <- c("na", "missing", "blank",
               if (is.character(job$options[["weights"]])) c("weights", "weight_kind"))
  read_table(rows, job$options[intersect(reading, names(job$options))], as_model(plain),
             "validation")
}

boltz_load <- function(file) as_model(raised(LoadModel(as_path(file))))

boltz_save <- function(model, file) {
  check_model(model)
  raised(SaveModel(model$json, as_path(file)))
  invisible(model)
}

# The library never sees the names of rows. data.frame() writes "low mood" as low.mood.
names_its_rows <- function(data) {
  if (length(dim(data)) != 2 || nrow(data) != ncol(data) || nrow(data) < 2) return(FALSE)
  rows <- rownames(data)
  anyNA(suppressWarnings(as.double(rows))) && setequal(make.names(rows), make.names(colnames(data)))
}

# The table, and the options with those filled in that depend on its variables.
prepare_fit <- function(data, arguments) {
  options <- as_options(arguments)
  if (!any(c("columns", "drop") %in% names(options)) && names_its_rows(data)) {
    refuse("data", "has the names of its columns for its rows, so it is an adjacency matrix, and ",
           "no table of observations; use `graph` to fit its edges to such a table")
  }
  table <- read_table(data, options)
  if (!is.null(options$graph)) options$graph <- as_graph(options$graph, table$variables)
  if (!is.null(options$communities)) {
    options$communities <- as_communities(options$communities, table$variables)
  }
  list(table = table, options = options)
}

as_edges <- function(columns, units, ones = "") {
  edges <- list2DF(columns)
  if (all(is.na(edges$kept))) edges <- edges[c("a", "b", "weight")]
  if (any(nzchar(ones))) edges <- cbind(edges, a_one = ones[edges$a], b_one = ones[edges$b])
  edges$a <- units[edges$a]
  edges$b <- units[edges$b]
  edges
}

# With the label for 1 where that is no plain yes, as in "sex = Male".
shown_names <- function(model) raised(ShowVariables(model$json))$names

as_model <- function(answer) {
  variables <- answer$variables
  weiadj <- matrix(0, length(variables), length(variables), dimnames = list(variables, variables))
  ends <- cbind(answer$edges$a, answer$edges$b)
  weiadj[ends] <- weiadj[ends[, 2:1, drop = FALSE]] <- answer$edges$weight
  thresholds <- stats::setNames(answer$biases, variables)
  units <- sprintf("(hidden %d)", seq_along(answer$hidden_biases))
  coding <- data.frame(variable = variables, answer$codings)
  coding[!is.na(coding$threshold), c("zero", "one")] <- NA
  structure(list(
    weiadj = weiadj,
    thresholds = thresholds,
    graph = weiadj,
    intercepts = thresholds,
    edges = as_edges(answer$edges, variables, answer$labels_of_one),
    hidden = list(
      weights = matrix(answer$hidden_weights, length(variables), length(units), byrow = TRUE,
                       dimnames = list(variables, units)),
      thresholds = stats::setNames(answer$hidden_biases, units),
      edges = as_edges(answer$hidden_edges, units)
    ),
    coding = coding,
    converged = answer$converged,
    notes = as_notes(answer$diagnostics),
    nobs = NA_real_,
    json = answer$json
  ), class = "boltz_fit")
}

# What a model keeps of how it was fitted, for later queries.
with_source <- function(model, data, job, rows = job$table$rows) {
  reading <- c("weights", "weight_kind", "na", "missing")
  model$notes <- rbind(as_notes(job$table$diagnostics), model$notes)
  model$nobs <- rows
  model$communities <- job$options$communities
  model$data <- data
  model$reading <- job$options[intersect(reading, names(job$options))]
  model
}

# For qgraph::getWmat(), through which its functions take a network.
weight_matrix <- function(x, ...) x$weiadj
