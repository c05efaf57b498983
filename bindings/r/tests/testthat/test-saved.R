# What version 0.2 saved, and the answers that it gave. Never write the file again.
saved <- readRDS(test_path("testdata", "saved-0.2.rds"))

test_that("an old model opens whole, though its data would now be read in another way", {
  model <- saved$model
  expect_equal(unname(model$weiadj[1, ]), c(0, 4.44875601803179, -6.22903383312751))
  expect_equal(c(logLik(model), nobs(logLik(model))), c(-173.24185172022723, 120))
  expect_equal(unname(predict(model)[1, ]), c(0.00070939091, 0.64569972, 0.26284292))
  expect_output(print(summary(model)), "mood = low")
  expect_identical(nrow(simulate(model, 5)), 5L)
  expect_identical(nrow(boltz_centrality(model)), 3L)
})

test_that("an old comparison opens whole", {
  expect_output(print(summary(saved$comparison)), "structure")
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_identical(nrow(plot(saved$comparison)), 3L)
})
