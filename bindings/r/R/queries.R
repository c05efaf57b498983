# The methods of a model that compute something.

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
  check_dots(list(...))
  options <- as_options(list(coded = coded, precision = precision, seed = seed, threads = threads,
                             method = method))
  if (is.null(newdata)) {
    # The fit has given the warnings, and has settled that any whole weights without a kind count.
    reading <- c(object$reading, whole_weights_count = TRUE)
    table <- suppressWarnings(read_table(fitted_data(object, "newdata"), reading, object),
                              classes = "boltzlab_warning")
  } else {
    table <- read_for(object, newdata, options)
  }
  if ("survey-weights" %in% as_notes(table$diagnostics)$code) {
    caution("survey-weights", "with survey weights this is a pseudo-likelihood, for which AIC and ",
            "BIC do not hold")
  }
  score <- watched(ScoreTable, object$json, table$pointer, options)
  if (!score$converged) {
    caution("not-converged", "annealing did not converge, so neither the log-likelihood nor its ",
            "error can be trusted")
  }
  structure(score$mean * table$rows, df = length(coef(object)), nobs = table$rows,
            error = score$error * table$rows, class = "logLik")
}

predict.boltz_fit <- function(object, newdata = NULL, type = "response", target = NULL,
                              coded = FALSE, precision = NULL, seed = NULL, threads = NULL,
                              method = NULL, ...) {
  check_dots(list(...))
  query <- switch(
    as_word(type, "type"),
    response = PredictCells, hidden = PredictHidden, loglik = ScoreRows,
    refuse("type", "must be \"response\", \"hidden\" or \"loglik\"")
  )
  if (!is.null(target) && type != "response") refuse("target", "needs `type = \"response\"`")
  options <- as_options(list(target = target, coded = coded, precision = precision, seed = seed,
                             threads = threads, method = method, keep_blank_rows = TRUE,
                             partial = type == "response"))
  if (is.null(newdata)) newdata <- fitted_data(object, "newdata")
  answer <- watched(query, object$json, read_for(object, newdata, options)$pointer, options)
  columns <- if (type == "hidden") names(object$hidden$thresholds) else answer$columns
  shaped <- function(values) {
    if (type == "loglik") return(stats::setNames(values, rownames(newdata)))
    matrix(values, nrow(newdata), byrow = TRUE, dimnames = list(rownames(newdata), columns))
  }
  structure(shaped(answer$values), error = if (length(answer$errors)) shaped(answer$errors))
}

simulate.boltz_fit <- function(object, nsim = 1, seed = NULL, given = NULL, labels = TRUE,
                               precision = NULL, threads = NULL, method = NULL, ...) {
  check_dots(list(...))
  nsim <- as_count(nsim, "nsim", 1, 1e9)
  state <- if (is.null(seed)) generator_state() else structure(seed, kind = as.list(RNGkind()))
  options <- as_options(list(seed = seed, given = given, labels = labels, precision = precision,
                             threads = threads, method = method))
  columns <- watched(SampleRows, object$json, nsim, options)$columns
  if (isTRUE(labels)) columns <- Map(as_labels, columns, object$coding$zero, object$coding$one)
  structure(list2DF(columns), seed = state)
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
