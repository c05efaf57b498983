test_that("a fit goes on from a model, in whole or batch by batch", {
  expect_equal(coef(boltz_fit(rev(symptoms), init = fitted)), coef(fitted), tolerance = 1e-4)
  expect_refusal(boltz_fit(symptoms, init = fitted, hidden = 2), "`hidden` contradicts")
  model <- NULL
  for (start in rep(seq(0, 570, 30), 5)) {
    model <- boltz_fit(symptoms[start + 1:30, ], init = model, partial = TRUE)
  }
  independent <- suppressWarnings(boltz_fit(symptoms, select = "none"))
  expect_gt(logLik(model, symptoms), logLik(independent) + 10)
})

test_that("a limit on time and an interrupt leave the model so far", {
  expect_warning(model <- boltz_fit(symptoms, hidden = 8, epochs = 1e6, max_seconds = 0.2),
                 class = "boltzlab_stopped_early")
  expect_false(model$converged)
  pressed <- FALSE
  press_control_c <- function(progress) {
    if (!pressed) tools::pskill(Sys.getpid(), tools::SIGINT)
    pressed <<- TRUE
    invokeRestart("muffleMessage")
  }
  outcome <- tryCatch(
    withCallingHandlers(boltz_fit(symptoms, hidden = 7, epochs = 1e6, verbose = TRUE),
                        message = press_control_c),
    interrupt = function(interrupt) "interrupted"
  )
  expect_identical(outcome, "interrupted")
  expect_identical(dim(boltz_interrupted()$hidden$weights), c(ncol(symptoms), 7L))
})

test_that("probabilities are taken, and the curve and the images are drawn", {
  grey <- abs(as.matrix(simulate(truth, 200, seed = 1, labels = FALSE)) - seq(0, 0.2, 0.2 / 199))
  model <- boltz_fit(grey, hidden = 1, curve = TRUE, seed = 1)
  expect_equal(c(predict(model, grey, type = "hidden")),
               c(stats::plogis(grey %*% model$hidden$weights + model$hidden$thresholds)))
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_identical(plot(model, type = "curve"), model$curve)
  expect_identical(dim(plot(model, type = "samples")), c(ncol(grey), 100L))
  expect_identical(dim(plot(model, type = "filters")), c(ncol(grey), 1L))
  expect_refusal(plot(model, type = "filters", image_shape = c(7, 7)), "`image_shape`")
})
