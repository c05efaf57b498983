test_that("centrality has the sums of the weights", {
  communities <- c(appetite = "b", headache = "b", worry = "b", fatigue = "a", insomnia = "a")
  indices <- boltz_centrality(truth, symptoms, communities)
  expect_identical(indices$variable, names(symptoms))
  expect_equal(indices$strength, c(4, 3.5, 3.5, 1.5, 1.5))
  expect_equal(indices$bridge_strength, c(2, 1.5, 2, 1.5, 0))
  right <- (predict(truth, symptoms) > 0.5) == symptoms
  expect_equal(indices$predictability[4:5], unname(colMeans(right))[4:5])
  groups <- list(a = c("insomnia", "fatigue"), b = 3:5)
  expect_identical(boltz_centrality(truth, symptoms, groups), indices)
  expect_identical(boltz_centrality(boltz_fit(symptoms, communities = groups)),
                   boltz_centrality(fitted, communities = factor(c(1, 1, 2, 2, 2))))
  expect_refusal(boltz_centrality(truth, communities = communities[-1]), "lacks the variable")
  expect_refusal(boltz_centrality(truth, communities = 1:2), "2 values for 5 variables")
})

test_that("a comparison finds an edge that one group lacks", {
  wave <- rep(c("first", "second"), each = 300)
  data <- symptoms
  data$fatigue[1:300] <- rev(data$fatigue[1:300])
  comparison <- boltz_compare(cbind(data, wave), "wave", permutations = 50, seed = 1)
  expect_lt(comparison$tests$p_value[comparison$tests$test == "structure"], 0.05)
  expect_same_fit(data[301:600, ], as = comparison$models$second)
  expect_identical(nobs(comparison$models$first), 300)
  expect_identical(boltz_compare(data, factor(wave), permutations = 50, seed = 1)[1:4],
                   comparison[1:4])
  paired <- boltz_compare(data, wave, paired = rep(1:300, 2), permutations = 50, seed = 1)
  expect_identical(paired$tests$statistic, comparison$tests$statistic)
  expect_false(identical(paired$centrality$p_value, comparison$centrality$p_value))
  expect_output(print(comparison), "2 groups.*structure")
  expect_refusal(boltz_compare(data), "`by` is needed")
  expect_refusal(boltz_compare(data, wave, gama = 1), "`gama` is not an argument")
})

test_that("stability takes the arguments of a fit", {
  expect_warning(stability <- boltz_stability(symptoms, select = "full", subsamples = 50, seed = 1),
                 "`subsamples = 1000`")
  expect_same_fit(symptoms, select = "full", as = stability$model)
  strength <- stability$levels[stability$levels$index == "strength", ]
  expect_identical(stability$cs$cs[stability$cs$index == "strength"],
                   max(strength$dropped[strength$agreeing > 0.95]))
  expect_output(print(summary(stability)), "Coefficients:.*Levels:")
})
