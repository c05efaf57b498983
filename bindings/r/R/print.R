counted <- function(count, noun) {
  paste0(format(count, big.mark = ",", scientific = FALSE), " ", noun, if (count != 1) "s")
}

model_heading <- function(model) {
  hidden <- length(model$hidden$thresholds)
  parts <- c(counted(length(model$thresholds), "variable"), counted(nrow(model$edges), "edge"),
             if (hidden > 0) counted(hidden, "hidden unit"))
  labelled <- setdiff(shown_names(model), names(model$thresholds))
  c(paste("Boltzmann machine:", toString(parts)),
    if (!is.na(model$nobs)) paste("Fitted to", counted(model$nobs, "row")),
    if (length(labelled) > 0) paste("1 stands for:", toString(labelled, width = 200)))
}

stability_heading <- "Stability of centrality: a CS below 0.25 is too low, and above 0.5 is good"

comparison_heading <- function(comparison) {
  paste("Permutation tests of", counted(nrow(comparison$groups), "group"))
}

# A heading, then tables under their titles, then the notes.
as_summary <- function(heading, tables, notes) {
  structure(list(heading = heading, tables = tables, notes = notes), class = "boltz_summary")
}

first_rows <- function(table, by) utils::head(table[order(by), ], 10)

summary.boltz_fit <- function(object, ...) {
  variables <- data.frame(object$coding, bias = unname(object$thresholds))
  names(variables)[4:5] <- c("one from", "threshold")
  as_summary(model_heading(object), list(
    Variables = Filter(function(column) !all(is.na(column)), variables),
    `Strongest edges` = first_rows(object$edges, -abs(object$edges$weight))
  ), object$notes)
}

summary.boltz_stability <- function(object, ...) {
  as_summary(stability_heading, list(Coefficients = object$cs, Levels = object$levels),
             object$notes)
}

summary.boltz_comparison <- function(object, ...) {
  clearest <- function(tests) first_rows(tests, tests$p_adjusted)
  as_summary(comparison_heading(object), list(
    Groups = object$groups,
    Tests = object$tests,
    `Edges with the smallest p-values` = clearest(object$edges),
    `Centralities with the smallest p-values` = clearest(object$centrality)
  ), object$notes)
}

print.boltz_summary <- function(x, digits = 3, ...) {
  writeLines(x$heading)
  for (title in names(x$tables)) {
    if (nrow(x$tables[[title]]) == 0) next
    writeLines(c("", paste0(title, ":")))
    print(x$tables[[title]], digits = digits, row.names = FALSE)
  }
  if (nrow(x$notes) > 0) {
    lines <- paste0("- ", ifelse(x$notes$warning, "Warning: ", ""), x$notes$message)
    writeLines(c("", "Notes:", strwrap(lines, exdent = 2)))
  }
  invisible(x)
}

print_briefly <- function(x, heading, tables = list()) {
  print(as_summary(heading, tables, as_notes(list())))
  warnings <- sum(x$notes$warning)
  notes <- nrow(x$notes) - warnings
  counts <- c(counted(warnings, "warning"), counted(notes, "note"))[c(warnings, notes) > 0]
  if (length(counts) > 0) cat(if (length(tables)) "\n", "summary() shows ",
                              paste(counts, collapse = " and "), ".\n", sep = "")
  invisible(x)
}

print.boltz_fit <- function(x, ...) print_briefly(x, model_heading(x))

print.boltz_stability <- function(x, ...) {
  print_briefly(x, stability_heading, list(Coefficients = x$cs))
}

print.boltz_comparison <- function(x, ...) {
  print_briefly(x, comparison_heading(x), list(Groups = x$groups, Tests = x$tests))
}
