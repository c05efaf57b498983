# Runs one job of the matrix through the R package or glmnet. runs.py describes the arguments.
not_offered <- function() quit(status = 4)
words <- commandArgs(trailingOnly = TRUE)
command <- words[2]
data <- if (words[4] != "") read.csv(words[4])
pairs <- matrix(words[-(1:4)], 2)
options <- lapply(strsplit(sub("^true$", "TRUE", pairs[2, ]), ","), type.convert, as.is = TRUE)
names(options) <- chartr("-", "_", pairs[1, ])

# Each of these returns the CPU and wall seconds of its work.
seconds <- function(work) {
  spent <- system.time(work)
  c(spent[["user.self"]] + spent[["sys.self"]], spent[["elapsed"]])
}

package <- function() {
  library(boltzlab)
  call <- switch(command, score = logLik, predict = predict,
                 transform = function(...) predict(..., type = "hidden"),
                 sample = function(..., n) simulate(..., nsim = n),
                 get0(paste0("boltz_", command)))
  if (is.null(call)) not_offered()
  model <- function() if (words[3] != "") boltzlab::boltz_load(words[3])
  inputs <- function() Filter(Negate(is.null), list(model(), data))
  if (any(c("seed", "...") %in% names(formals(call)))) options$seed <- 0
  seconds(suppressWarnings(do.call(call, c(inputs(), options))))
}

# A loop would take minutes, so one turn of it is timed and multiplied. The turn of `stability` has
# the mean share of the rows, and that of `compare` is the observed grouping.
peer <- function() {
  if (!requireNamespace("glmnet", quietly = TRUE)) not_offered()
  elasso <- source(file.path(Sys.getenv("BOLTZLAB_BENCH_DIR"), "peers", "elasso.R"))$value
  x <- as.matrix(data[names(data) != "group"]) + 0
  turns <- 1 + sum(unlist(options[c("bootstrap", "subsamples", "permutations")]))
  spent <- seconds(theirs <- switch(
    command, fit = elasso(x), stability = elasso(x[sample(nrow(x), 0.6 * nrow(x)), ]),
    compare = max(abs(elasso(x[data$group == 0, ]) - elasso(x[data$group == 1, ])))
  ))
  if (command == "fit") {
    edges <- jsonlite::fromJSON("fitted.json")$edges
    ours <- 0 * theirs
    ours[cbind(c(edges$a, edges$b), c(edges$b, edges$a))] <- as.double(edges$weight)
    agree <- mean((ours != 0) == (theirs != 0)) >= 0.95 && mean(abs(ours - theirs)) < 0.01
  } else {
    agree <- command == "stability" ||
      abs(jsonlite::fromJSON("program.out")$structure$statistic - theirs) < 0.1
  }
  if (!agree) {
    message("the answers differ")
    quit(status = 1)
  }
  turns * spent
}

cat(if (words[1] == "r") package() else peer(), "\n")
