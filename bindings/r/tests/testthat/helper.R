truth <- boltz_load(system.file("extdata", "symptoms.json", package = "boltzlab"))
symptoms <- structure(simulate(truth, 600, seed = 1), seed = NULL)
fitted <- boltz_fit(symptoms, seed = 0)

# Each column of `symptoms`, through `recode`.
recoded <- function(recode) list2DF(lapply(symptoms, recode))

expect_same_fit <- function(data, ..., as = fitted) {
  testthat::expect_identical(coef(boltz_fit(data, ...)), coef(as))
}

expect_refusal <- function(call, text) {
  testthat::expect_error(call, text, fixed = TRUE, class = "boltzlab_error")
}

# Every state of a model without hidden units, with its probability `p`.
enumerated <- function(model) {
  states <- expand.grid(lapply(model$thresholds, function(threshold) 0:1))
  x <- as.matrix(states)
  p <- exp(drop(x %*% model$thresholds) + rowSums(x %*% model$weiadj * x) / 2)
  cbind(states, p = p / sum(p))
}

# scripts/test_r.sh names what is outside the package.
outside <- function(variable) {
  path <- Sys.getenv(variable)
  testthat::skip_if(path == "", paste(variable, "is not set"))
  path
}

program <- function(...) {
  output <- tempfile()
  status <- system2(outside("BOLTZLAB_PROGRAM"), shQuote(c(...)), stdout = output, stderr = FALSE)
  stopifnot(status %in% c(0, 3))  # A fit that fails its check is still written.
  readLines(output, encoding = "UTF-8")
}
