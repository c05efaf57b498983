# Times `compare` and `stability` with l1-ebic beside the same loops over glmnet, on one thread
# each, and checks that the answers agree.
# Usage: Rscript resampling_vs_glmnet.R PROGRAM DATA REPEATS
# DATA has a column `group` with two values; its other columns hold 0 and 1.
suppressPackageStartupMessages(library(glmnet))

arguments <- commandArgs(trailingOnly = TRUE)
program <- arguments[1]
file <- arguments[2]
repeats <- as.integer(arguments[3])
table <- read.csv(file)
x <- as.matrix(table[names(table) != "group"]) + 0
first_group <- table$group == table$group[1]

# The weights of IsingFit, without its checks and its plot.
elasso <- function(x) {
  varying <- which(pmin(colSums(x), colSums(1 - x)) >= 2)
  price <- log(nrow(x)) + 2 * 0.25 * log(length(varying) - 1)
  weights <- matrix(0, ncol(x), ncol(x))
  for (node in varying) {
    others <- setdiff(varying, node)
    path <- suppressWarnings(glmnet(x[, others], x[, node], family = "binomial"))
    weights[node, others] <- path$beta[, which.min(deviance(path) + price * path$df)]
  }
  (weights != 0 & t(weights) != 0) * (weights + t(weights)) / 2
}

glmnet_compare <- function() {
  structure <- function(first) max(abs(elasso(x[first, ]) - elasso(x[!first, ])))
  observed <- structure(first_group)
  permuted <- replicate(repeats, structure(sample(first_group)))
  c(statistic = observed, p_value = (1 + sum(permuted >= observed)) / (1 + repeats))
}

glmnet_stability <- function() {
  strength <- function(rows) rowSums(abs(elasso(x[rows, ])))
  whole <- strength(seq_len(nrow(x)))
  dropped <- rep_len(seq(0.05, 0.75, length.out = 10), repeats)
  correlations <- sapply(dropped, function(share) {
    part <- strength(sample(nrow(x), round((1 - share) * nrow(x))))
    if (sd(part) == 0) 0 else cor(part, whole)
  })
  c(mean_correlation = mean(correlations))
}

ours <- function(...) {
  lines <- system2(program, c(..., shQuote(file), "--select l1-ebic --threads 1 --json"),
                   stdout = TRUE, stderr = FALSE)
  if (!is.null(attr(lines, "status"))) stop("the program failed")
  jsonlite::fromJSON(lines)
}

our_compare <- function() {
  found <- ours("compare --by group --null groups --permutations", repeats)
  unlist(found$structure[c("statistic", "p_value")])
}

our_stability <- function() {
  levels <- ours("stability --drop group --subsamples", repeats)$levels
  c(mean_correlation = mean(levels$strength$mean))
}

# Ours runs before and after the peer, so that a drift in the machine's speed cancels.
race <- function(name, peer, own, tolerance) {
  cpu <- function(spent) sum(spent[c("user.self", "sys.self", "user.child", "sys.child")])
  before <- cpu(system.time(own_answer <- own()))
  peer_seconds <- cpu(system.time(peer_answer <- peer()))
  own_seconds <- (before + cpu(system.time(own()))) / 2
  answers <- sprintf("%s %.3f, %.3f", names(peer_answer), peer_answer, own_answer)
  cat(sprintf("| `%s` | %.1f | %.2f | %.0f x | %s |\n", name, peer_seconds, own_seconds,
              peer_seconds / own_seconds, paste(answers, collapse = "; ")))
  all(abs(peer_answer - own_answer) <= tolerance)
}

set.seed(1)
cat(sprintf("%s: %d x %d, %d repeats, glmnet %s, one thread\n\n", basename(file), nrow(x), ncol(x),
            repeats, packageVersion("glmnet")))
cat("| Loop | glmnet, CPU s | boltzlab, CPU s | Ratio | Their answers |\n|---|---|---|---|---|\n")
chance <- 1 / sqrt(repeats)
agree <- c(race("compare", glmnet_compare, our_compare, c(0.05, 3 * chance)),
           race("stability", glmnet_stability, our_stability, chance))
if (!all(agree)) stop("the answers disagree")
