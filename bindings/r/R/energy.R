# Models from their coefficients, and what is asked of a model as a whole.

boltz_ising <- function(h, J, offset = 0) { # nolint: object_name_linter.
  check_square(J, "J")
  if (!is.numeric(h) || !length(h) %in% c(1, nrow(J))) {
    refuse("h", "must be one number, or one for each of the ", nrow(J), " variables")
  }
  variables <- if (is.null(colnames(J)) && length(h) == nrow(J)) names(h) else colnames(J)
  if (!is.null(names(h))) {
    if (!setequal(names(h), variables)) refuse("h", "must have the names of `J`, or none")
    h <- h[variables]
  }
  symmetric <- isSymmetric(unname(J), tol = 1e-6)
  model_of_energy(if (symmetric) J * !lower.tri(J) else J, variables, offset,
                  h = rep_len(as.double(h), nrow(J)))
}

boltz_qubo <- function(Q, offset = 0) { # nolint: object_name_linter.
  check_square(Q, "Q")
  model_of_energy(Q, colnames(Q), offset)
}

check_square <- function(x, name) {
  if (!is.matrix(x) || !is.numeric(x) || anyNA(x) || nrow(x) != ncol(x)) {
    refuse(name, "must be a square matrix of numbers, without NA")
  }
  if (length(unique(Filter(Negate(is.null), dimnames(x)))) > 1) {
    refuse(name, "must have the same names for its rows and its columns")
  }
}

model_of_energy <- function(x, variables, offset, ...) {
  if (!is.numeric(offset) || length(offset) != 1) refuse("offset", "must be a number")
  at <- unname(which(x != 0, arr.ind = TRUE))
  variables <- if (is.null(variables)) character(nrow(x)) else as_values(variables, "names")
  energy <- list(variables = variables, a = at[, 1] - 1, b = at[, 2] - 1, values = x[at],
                 offset = offset, ...)
  as_model(call_library("load", energy = energy)$models[[1]])
}

boltz_describe <- function(model, data = NULL, temperature = NULL, ..., seed = NULL) {
  check_model(model)
  options <- list(temperature = unname(temperature), seed = as_seed(seed), ...)
  as_analysis(query("describe", model, data, options, "data"), "boltz_description")
}

print.boltz_description <- function(x, ...) {
  print_briefly(x, paste("A description, with the tables", toString(setdiff(names(x), "notes"))),
                list(Information = x$information, Temperatures = x$temperatures))
}

plot.boltz_description <- function(x, type = "heat_capacity", xlab = "temperature",
                                   ylab = chartr("_", " ", type), ...) {
  type <- match.arg(type, c("heat_capacity", "energy", "entropy", "log_z"))
  if (nrow(x$temperatures) == 0) refuse("x", "was described without `temperature`")
  table <- x$temperatures[order(x$temperatures$temperature), ]
  curves <- table[[type]] + outer(table[[paste0(type, "_error")]], c(0, -2, 2))
  graphics::matplot(table$temperature, curves, type = c("o", "l", "l"), lty = c(1, 3, 3), pch = 19,
                    col = 1, xlab = xlab, ylab = ylab, ...)
  invisible(x)
}

boltz_minimize <- function(model, data = NULL, n = NULL, labels = TRUE, ..., seed = NULL) {
  check_model(model)
  options <- list(n = n, labels = labels, seed = as_seed(seed), ...)
  answer <- query("minimize", model, data, options, "data")
  table <- answer[[if (is.null(data)) "states" else "minima"]]
  list(energy = answer$energy, state = as_rows(answer$state, model, labels), exact = answer$exact,
       states = as_rows(answer$bits, model, labels), table = table)
}
