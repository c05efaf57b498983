boltz_centrality <- function(model, data = NULL, communities = model$communities, coded = FALSE,
                             threads = NULL) {
  check_model(model)
  options <- list(coded = coded, threads = threads)
  communities <- as_communities(communities, names(model$thresholds))
  query("centrality", model, data, options, "data", communities = communities)$centrality
}

boltz_stability <- function(data, ..., subsamples = NULL, seed = NULL) {
  answer <- run_fit("stability", data, list(..., subsamples = subsamples, seed = seed))
  as_analysis(answer, "boltz_stability", model = with_source(answer$models[[1]], answer, data))
}

boltz_compare <- function(data, by, ..., paired = NULL, permutations = NULL, null = NULL,
                          seed = NULL) {
  if (missing(by) || is.null(by)) refuse("by", "is needed, to say which group each row is in")
  answer <- run_fit("compare", data, list(..., by = by, paired = paired, null = null,
                                          permutations = permutations, seed = seed))
  models <- Map(with_source, answer$models, list(answer), rows = answer$groups$rows)
  as_analysis(answer, "boltz_comparison", models = stats::setNames(models, answer$groups$group))
}

as_analysis <- function(answer, class, ...) {
  notes <- as_notes(c(answer$read$diagnostics, answer$diagnostics))
  structure(c(Filter(is.data.frame, answer), list(..., notes = notes)), class = class)
}
