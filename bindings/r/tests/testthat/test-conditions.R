test_that("errors have a class, and name R's arguments", {
  error <- expect_error(boltz_fit(cbind(symptoms, rating = 1:5)), class = "boltzlab_many_values")
  expect_match(conditionMessage(error), "'rating'.*`threshold = <T>`")
  expect_identical(error$code, "many-values")
  expect_identical(error$arguments, c("threshold", "drop"))
  expect_refusal(boltz_fit(symptoms, weights = rep(1.5, 600), weight_kind = "counts"),
                 "`weight_kind = \"survey\"`")
  expect_refusal(boltz_fit(symptoms, alpha = 2), "`alpha` ")
})

test_that("warnings are signalled and kept, and notes are only kept", {
  expect_warning(model <- boltz_fit(symptoms, folds = 3), "`folds` has no effect.*`select = \"cif",
                 class = "boltzlab_unused_option")
  expect_identical(model$notes$code[model$notes$warning], "unused-option")
  expect_silent(model <- boltz_fit(symptoms))
  expect_gt(nrow(model$notes), 0)
})

test_that("every argument refuses what it cannot take, by its name", {
  for (name in setdiff(names(formals(boltz_fit)), c("data", "..."))) {
    for (value in list(NA, sum, list(list(1:2)))) {
      arguments <- stats::setNames(list(symptoms, value), c("data", name))
      expect_refusal(do.call(boltz_fit, arguments), paste0("`", name, "`"))
    }
  }
  expect_refusal(boltz_fit(symptoms, weights = ""), "`weights`")
  for (value in list(-1, 0.5, 2^64, Inf, "1", 1:2, numeric())) {
    expect_refusal(boltz_fit(symptoms, seed = value), "`seed`")
  }
})

test_that("every option that the library declares is an argument, which it checks", {
  declared <- call_library("declarations")
  calls <- list(
    fit = function(...) boltz_fit(symptoms, ...),
    stability = function(...) boltz_stability(symptoms, ...),
    compare = function(by = rep(1:2, 300), ...) boltz_compare(symptoms, by, ...),
    centrality = function(...) boltz_centrality(fitted, symptoms, ...),
    score = function(...) logLik(fitted, symptoms, ...),
    predict = function(...) predict(fitted, symptoms, ...),
    transform = function(...) predict(fitted, symptoms, "hidden", ...),
    sample = function(...) simulate(fitted, ...)
  )
  for (operation in names(calls)) {
    options <- names(declared[[operation]]$options)
    if (operation != "centrality") options <- c(options, names(declared[[operation]]$reading))
    expect_true("threads" %in% options)
    for (name in sub("^n$", "nsim", options)) {
      expect_refusal(do.call(calls[[operation]], stats::setNames(list(list(sum)), name)),
                     paste0("`", name, "` must"))
    }
  }
  expect_refusal(boltz_fit(symptoms, gama = 1), "`gama` is not an argument")
  expect_refusal(boltz_stability(symptoms, "full"), "without a name")
})

test_that("long work shows its progress if asked, and stops on an interrupt", {
  old <- options(boltzlab.progress = TRUE)
  on.exit(options(old))
  expect_silent(boltz_fit(symptoms))
  # NetworkComparisonTest passes this to every estimator.
  expect_same_fit(symptoms, verbose = FALSE)
  slow <- function(show) {
    Sys.sleep(1.05)
    show(" 50%, fitting")
    list()
  }
  expect_silent(watched(slow, verbose = FALSE))
  lines <- character()
  press_control_c <- function(progress) {
    if (length(lines) == 0) tools::pskill(Sys.getpid(), tools::SIGINT)
    lines <<- c(lines, conditionMessage(progress))
    invokeRestart("muffleMessage")
  }
  outcome <- tryCatch(
    withCallingHandlers(boltz_compare(symptoms, rep(1:2, 300), learner = "pcd",
                                      permutations = 1e4), message = press_control_c),
    interrupt = function(interrupt) "interrupted"
  )
  expect_identical(outcome, "interrupted")
  expect_match(lines[1], "^\r *[0-9]+%, [a-z]")
  expect_match(lines[length(lines)], "^\r +\r$")
  expect_same_fit(symptoms)
})
