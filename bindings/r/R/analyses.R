boltz_centrality <- function(model, data = NULL, communities = model$communities, coded = FALSE,
                             threads = NULL) {
  check_model(model)
  options <- as_options(list(coded = coded, threads = threads))
  if (!is.null(communities)) {
    options$communities <- as_communities(communities, names(model$thresholds))
  }
  table <- if (!is.null(data)) read_for(model, data, options, "data")
  list2DF(watched(MeasureCentrality, model$json, table$pointer, options)$columns)
}

boltz_stability <- function(data, ..., subsamples = NULL, seed = NULL) {
  job <- prepare_analysis(data, list(...), subsamples = subsamples, seed = seed)
  answer <- run_job(MeasureStability, job)
  model <- with_source(as_model(answer$models[[1]]), data, job)
  as_analysis(answer, job, "boltz_stability", model = model)
}

boltz_compare <- function(data, by, ..., paired = NULL, permutations = NULL, null = NULL,
                          seed = NULL) {
  if (missing(by) || is.null(by)) refuse("by", "is needed, to say which group each row is in")
  job <- prepare_analysis(data, list(...), by = by, paired = paired, permutations = permutations,
                          null = null, seed = seed)
  answer <- run_job(CompareGroups, job)
  groups <- answer$tables$groups$columns
  models <- Map(function(model, rows) with_source(as_model(model), NULL, job, rows),
                answer$models, groups$rows)
  as_analysis(answer, job, "boltz_comparison", models = stats::setNames(models, groups$group))
}

prepare_analysis <- function(data, fit_arguments, ...) {
  check_dots(fit_arguments, setdiff(names(formals(boltz_fit)), c("bootstrap", "validation")))
  prepare_fit(data, c(fit_arguments, list(...)))
}

as_analysis <- function(answer, job, class, ...) {
  tables <- lapply(answer$tables, function(table) list2DF(table$columns))
  notes <- as_notes(c(job$table$diagnostics, answer$diagnostics))
  structure(c(tables, list(..., notes = notes)), class = class)
}
