# Fails unless `boltzlab centrality` gives qgraph's indices: on the network of a table, on one with
# tied paths, and on one in pieces. It needs the R packages qgraph and jsonlite.
# Usage: Rscript centrality_vs_qgraph.R BOLTZLAB DATA [FIT FLAGS]
arguments <- commandArgs(trailingOnly = TRUE)
boltzlab <- function(...) system2(arguments[1], shQuote(c(...)), stdout = TRUE, stderr = FALSE)

check <- function(title, path) {
  model <- jsonlite::fromJSON(path)
  n <- length(model$variables)
  weights <- matrix(0, n, n, dimnames = list(model$variables, model$variables))
  weights[cbind(model$edges$a, model$edges$b)] <- model$edges$weight
  theirs <- qgraph::centrality_auto(weights + t(weights))$node.centrality
  ours <- read.csv(text = boltzlab("centrality", path))
  gap <- max(abs(c(ours$strength - theirs$Strength,
                   ours$expected_influence - theirs$ExpectedInfluence,
                   ours$closeness - theirs$Closeness,
                   ours$betweenness - theirs$Betweenness)), na.rm = TRUE)
  cat(sprintf("%s: %d edges, largest difference %.1e\n", title, nrow(model$edges), gap))
  stopifnot(nrow(ours) == n, gap < 1e-9, is.na(ours$closeness) == is.na(theirs$Closeness))
}

write_model <- function(n, pairs, weights) {
  path <- tempfile()
  names <- paste0("x", seq_len(n))
  edges <- data.frame(a = names[pairs[1, ]], b = names[pairs[2, ]], weight = weights)
  jsonlite::write_json(list(format = "boltzlab-model", version = 1, variables = names,
                            visible_bias = numeric(n), edges = edges),
                       path, auto_unbox = TRUE, digits = NA)
  path
}

fitted <- tempfile()
invisible(boltzlab("fit", arguments[-1], "-o", fitted))
check(basename(arguments[2]), fitted)

set.seed(1)
pairs <- combn(12, 2)[, sample(66, 30)]
weights <- sample(c(10, -5, 10 / 3), 30, replace = TRUE)
check("tied paths", write_model(12, pairs, weights))
check("in pieces", write_model(14, cbind(pairs, c(13, 14)), c(weights, 1)))
