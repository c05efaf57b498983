# The methods of a model that compute something.

# An operation on a model. Any `data` is read with the model's variables, codings and `na`.
query <- function(operation, model, data, options, argument = "newdata", ...) {
  table <- list(options = options)
  if (!is.null(data)) {
    if (is.null(options[["na"]])) options$na <- model$reading$na
    table <- table_of(data, options, argument, names(model$thresholds))
  }
  call_library(operation, table$options, model = model$json, data = table[["data"]], ...)
}

fitted_data <- function(model) {
  if (is.null(model$data)) refuse("newdata", "is needed, since this model keeps no data")
  model$data
}

coef.boltz_fit <- function(object, ...) {
  pairs <- function(edges) stats::setNames(edges$weight, sprintf("%s:%s", edges$a, edges$b))
  hidden <- object$hidden
  between <- outer(rownames(hidden$weights), names(hidden$thresholds), paste, sep = ":")
  c(object$thresholds, pairs(object$edges), hidden$thresholds,
    stats::setNames(c(hidden$weights), between), pairs(hidden$edges))
}

nobs.boltz_fit <- function(object, ...) object$nobs

logLik.boltz_fit <- function(object, newdata = NULL, coded = FALSE, precision = NULL, seed = NULL,
                             threads = NULL, method = NULL, ...) {
  options <- list(coded = coded, precision = precision, seed = as_seed(seed), threads = threads,
                  method = method, ...)
  if (is.null(newdata)) {
    # The fit has given the warnings, and has settled that any whole weights without a kind count.
    reading <- c(object$reading, whole_weights_count = TRUE)
    read <- suppressWarnings(query("score", object, fitted_data(object), reading, read_only = TRUE),
                             classes = "boltzlab_warning")
  } else {
    read <- query("score", object, newdata, options, read_only = TRUE)
  }
  if ("survey-weights" %in% as_notes(read$diagnostics)$code) {
    text <- "with survey weights this is a pseudo-likelihood, for which AIC and BIC do not hold"
    warning(as_condition(list(code = "survey-weights", message = text), "warning"))
  }
  score <- call_library("score", options, model = object$json, data = read$data)$scores[[1]]
  structure(score$log_likelihood * read$rows, df = length(coef(object)), nobs = read$rows,
            error = score$error * read$rows, class = "logLik")
}

predict.boltz_fit <- function(object, newdata = NULL, type = "response", target = NULL,
                              coded = FALSE, precision = NULL, seed = NULL, threads = NULL,
                              method = NULL, ...) {
  operations <- c(response = "predict", hidden = "transform", loglik = "score")
  if (!is_name(type) || !type %in% names(operations)) {
    refuse("type", "must be \"response\", \"hidden\" or \"loglik\"")
  }
  if (!is.null(target) && type != "response") refuse("target", "needs `type = \"response\"`")
  options <- list(coded = coded, precision = precision, seed = as_seed(seed), threads = threads,
                  method = method, ...)
  options$target <- target
  if (type == "loglik") options$rows <- TRUE
  if (is.null(newdata)) newdata <- fitted_data(object)
  answer <- query(operations[[type]], object, newdata, options)
  if (type == "loglik") {
    score <- answer$scores[[1]]
    rows <- lapply(score$by_row, stats::setNames, rownames(newdata))
    return(structure(rows$log_likelihood, error = if (!score$exact) rows$error))
  }
  columns <- if (type == "hidden") names(object$hidden$thresholds) else answer$columns
  shaped <- function(values) {
    matrix(values, nrow(newdata), byrow = TRUE, dimnames = list(rownames(newdata), columns))
  }
  structure(shaped(answer$values), error = if (length(answer$errors)) shaped(answer$errors))
}

simulate.boltz_fit <- function(object, nsim = 1, seed = NULL, given = NULL, labels = TRUE,
                               precision = NULL, threads = NULL, method = NULL, start = NULL, ...) {
  if (missing(nsim) && !is.null(start)) nsim <- NULL
  state <- if (is.null(seed)) generator_state() else structure(seed, kind = as.list(RNGkind()))
  options <- list(n = nsim, seed = as_seed(seed), given = given, labels = labels,
                  precision = precision, threads = threads, method = method, ...)
  answer <- query("sample", object, start, options, "start")
  structure(as_rows(answer$bits, object, labels), seed = state,
            energy = if (length(answer$energies)) answer$energies)
}

as_rows <- function(bits, model, labels) {
  bits <- matrix(bits, length(model$thresholds))
  columns <- lapply(stats::setNames(seq_len(nrow(bits)), names(model$thresholds)),
                    function(variable) as.integer(bits[variable, ]))
  if (isTRUE(labels)) columns <- Map(as_labels, columns, model$coding$zero, model$coding$one)
  list2DF(columns)
}

generator_state <- function() {
  if (!exists(".Random.seed", globalenv(), inherits = FALSE)) stats::runif(1)
  get(".Random.seed", globalenv())
}

# Numbers and logicals come back as such, and words as a factor. A threshold has no labels.
as_labels <- function(bits, zero, one) {
  if (is.na(one)) return(bits)
  labels <- utils::type.convert(c(zero, one), na.strings = character(), as.is = TRUE)
  if (zero == "") labels[1] <- vector(typeof(labels), 1)  # A blank is 0, FALSE or "".
  if (is.character(labels) || anyNA(labels)) labels <- factor(c(zero, one), c(zero, one))
  labels[bits + 1L]
}
