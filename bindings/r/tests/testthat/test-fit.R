test_that("a plain fit of two variables has the closed form, in 0/1 coding", {
  counts <- table(symptoms[1:2])
  model <- boltz_fit(symptoms[1:2], select = "full", l2 = 0)
  odds_ratio <- counts[1, 1] * counts[2, 2] / (counts[1, 2] * counts[2, 1])
  expected <- log(c(insomnia = counts[2, 1] / counts[1, 1], fatigue = counts[1, 2] / counts[1, 1],
                    `insomnia:fatigue` = odds_ratio))
  expect_equal(coef(model), expected, tolerance = 1e-4)
  expect_identical(model$weiadj, t(model$weiadj))
  expect_identical(model$weiadj["fatigue", "insomnia"], coef(model)[[3]])
  expect_identical(list(model$graph, model$intercepts), list(model$weiadj, model$thresholds))
  expect_true(model$converged)
})

test_that("a graph is pairs of names, or a matrix", {
  pairs <- cbind(c("worry", "appetite"), c("fatigue", "insomnia"))
  expect_warning(model <- boltz_fit(symptoms, graph = pairs), "misses \\d+% of the squared")
  expect_identical(names(coef(model))[-(1:5)], c("insomnia:appetite", "fatigue:worry"))
  graphs <- list(model$edges, data.frame(pairs, stringsAsFactors = TRUE), model$weiadj[5:1, 5:1],
                 unname(model$weiadj != 0 & lower.tri(model$weiadj)))
  for (graph in graphs) suppressWarnings(expect_same_fit(symptoms, graph = graph, as = model))
  expect_warning(empty <- boltz_fit(symptoms, graph = model$edges[0, ]), "not converged")
  expect_identical(nrow(empty$edges), 0L)
  expect_refusal(boltz_fit(symptoms, graph = diag(3)), "3 rows for 5 variables")
  expect_refusal(boltz_fit(symptoms, graph = cbind("worry", "wory")), "'wory'")
})

test_that("set.seed() repeats a fit, and `seed` leaves the generator alone", {
  intervals <- function(...) suppressWarnings(boltz_fit(symptoms, bootstrap = 20, ...))$edges$low
  set.seed(1)
  first <- intervals()
  expect_false(identical(intervals(), first))
  set.seed(1)
  expect_identical(intervals(), first)
  state <- .Random.seed
  expect_identical(intervals(seed = 7, threads = 1), intervals(seed = 7, threads = 2))
  expect_identical(.Random.seed, state)
})

test_that("a model works after saveRDS(), in a forked worker and in another process", {
  file <- tempfile()
  saveRDS(fitted, file)
  expected <- predict(fitted)
  expect_identical(predict(readRDS(file)), expected)
  refit <- function(i) predict(boltz_fit(symptoms))
  expect_identical(parallel::mclapply(1:2, refit, mc.cores = 2), list(expected, expected))
  code <- "library(boltzlab); file <- commandArgs(TRUE); saveRDS(predict(readRDS(file)), file)"
  system2(file.path(R.home("bin"), "Rscript"), shQuote(c("-e", code, file)), env = "R_TESTS=")
  expect_identical(readRDS(file), expected)
})

test_that("model files keep the model, and bad ones are refused", {
  file <- tempfile()
  boltz_save(fitted, file)
  expect_identical(boltz_load(file)[1:8], fitted[1:8])
  expect_refusal(logLik(boltz_load(file)), "`newdata` is needed")
  writeLines("{", file)
  expect_refusal(boltz_load(file), basename(file))
  expect_refusal(boltz_save(fitted, file.path(file, "below")), "below")
  expect_refusal(boltz_load("-"), "cannot read ./-")
  expect_refusal(boltz_save(list(), file), "`model` must come from")
})

test_that("print and summary say what was fitted", {
  expect_output(print(truth), "^Boltzmann machine: 5 variables, 4 edges$")
  expect_output(print(fitted), "Fitted to 600 rows\nsummary() shows", fixed = TRUE)
  expect_output(print(summary(fitted)), "Strongest edges:.*insomnia +fatigue.*Notes:")
})

test_that("plot draws any model, and leaves the device as it was", {
  file <- tempfile()
  grDevices::postscript(file, useKerning = FALSE)  # It has no transparency.
  margins <- graphics::par("mar")
  expect_silent(layout <- plot(fitted, communities = c(1, 1, 2, 2, 2), main = "A title"))
  expect_identical(plot(fitted, layout = layout[5:1, ]), layout)
  expect_identical(nrow(plot(boltz_fit(symptoms, hidden = 2, seed = 1))), 7L)
  expect_identical(nrow(plot(boltz_fit(symptoms[1]))), 1L)
  expect_refusal(plot(fitted, layout = diag(2)), "5 rows")
  expect_identical(graphics::par("mar"), margins)
  grDevices::dev.off()
  expect_length(grep("(headache)", readLines(file), fixed = TRUE), 3)
})
