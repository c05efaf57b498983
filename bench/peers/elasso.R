# The weights of IsingFit, without its checks and its plot.
elasso <- function(x) {
  varying <- which(pmin(colSums(x), colSums(1 - x)) >= 2)
  price <- log(nrow(x)) + 2 * 0.25 * log(length(varying) - 1)
  inputs <- if (mean(x) < 0.15) Matrix::Matrix(x, sparse = TRUE) else x  # Whichever is faster.
  weights <- matrix(0, ncol(x), ncol(x), dimnames = list(colnames(x), colnames(x)))
  for (node in varying) {
    others <- setdiff(varying, node)
    path <- suppressWarnings(glmnet::glmnet(inputs[, others], x[, node], family = "binomial"))
    weights[node, others] <- path$beta[, which.min(deviance(path) + price * path$df)]
  }
  (weights != 0 & t(weights) != 0) * (weights + t(weights)) / 2
}
