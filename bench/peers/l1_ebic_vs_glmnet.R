# Times node-wise glmnet with EBIC beside ours, on one thread, and checks that the answers agree.
# Usage: Rscript l1_ebic_vs_glmnet.R DRIVER DATA
suppressPackageStartupMessages(library(glmnet))

ebic_gamma <- 0.25
least_agreement <- 0.95
least_correlation <- 0.99

read_binary <- function(file) {
  as.matrix(read.csv(file, header = !grepl("^[01,]+$", readLines(file, n = 1))))
}

# Only the calls to glmnet are timed: not slicing the matrix, and not choosing by EBIC.
run_glmnet <- function(x) {
  varying <- which(!colMeans(x) %in% c(0, 1))
  price <- log(nrow(x)) + 2 * ebic_gamma * log(length(varying) - 1)
  weights <- matrix(0, ncol(x), ncol(x))
  seconds <- 0
  fits <- 0
  for (node in varying) {
    others <- setdiff(varying, node)
    inputs <- x[, others]
    target <- x[, node]
    spent <- system.time(path <- glmnet(inputs, target, family = "binomial"), gcFirst = FALSE)
    seconds <- seconds + spent[["user.self"]] + spent[["sys.self"]]
    fits <- fits + length(path$lambda)
    weights[node, others] <- path$beta[, which.min(deviance(path) + price * path$df)]
  }
  both <- weights != 0 & t(weights) != 0
  list(seconds = seconds, fits = fits, weights = (both * (weights + t(weights)) / 2)[upper.tri(both)])
}

run_ours <- function(driver, file, patience, variables) {
  lines <- system2(driver, c(shQuote(file), patience), stdout = TRUE)
  if (!is.null(attr(lines, "status"))) stop("the driver failed")
  numbers <- scan(text = lines, quiet = TRUE)
  edges <- matrix(numbers[-(1:2)], ncol = 3, byrow = TRUE)
  weights <- matrix(0, variables, variables)
  weights[edges[, 1:2, drop = FALSE]] <- edges[, 3]
  list(seconds = numbers[1], fits = numbers[2], weights = weights[upper.tri(weights)])
}

arguments <- commandArgs(trailingOnly = TRUE)
driver <- arguments[1]
file <- arguments[2]
x <- read_binary(file) + 0
runs <- list(
  "glmnet, dense input (as IsingFit)" = run_glmnet(x),
  "glmnet, sparse input" = run_glmnet(Matrix(x, sparse = TRUE)),
  "boltzlab, whole paths" = run_ours(driver, file, "inf", ncol(x)),
  "boltzlab, default" = run_ours(driver, file, 20, ncol(x))
)

each <- function(measure) sapply(runs, measure)
reference <- runs[[1]]
table <- data.frame(
  cpu_s = each(function(run) run$seconds),
  times_dense = each(function(run) reference$seconds / run$seconds),
  times_sparse = each(function(run) runs[[2]]$seconds / run$seconds),
  fits = each(function(run) run$fits),
  edges = each(function(run) sum(run$weights != 0)),
  agreement = each(function(run) mean((run$weights != 0) == (reference$weights != 0))),
  correlation = each(function(run) cor(run$weights, reference$weights))
)
cat(sprintf("%s: %d x %d, glmnet %s, one thread\n", basename(file), nrow(x), ncol(x),
            packageVersion("glmnet")))
options(width = 120)
print(table, digits = 5)
if (!isTRUE(all(table$agreement >= least_agreement & table$correlation > least_correlation))) {
  stop("the answers disagree")
}
