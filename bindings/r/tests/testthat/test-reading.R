# Frames that could be misread: they are read right, or refused in the words of the arguments.

test_that("a cluster is a column or a vector", {
  people <- symptoms[rep(1:120, each = 5), ]
  ids <- rep(1:120, each = 5)
  intervals <- function(data, ...) {
    boltz_fit(data, select = "full", bootstrap = 40, seed = 1, ...)$edges
  }
  expected <- intervals(cbind(people, patient_id = ids), cluster = "patient_id")
  expect_identical(intervals(people, cluster = factor(ids)), expected)
  expect_false(identical(intervals(people), expected))
  expect_refusal(boltz_fit(cbind(people, patient_id = ids)), "`cluster = \"patient_id\"`")
  results <- suppressWarnings(list(
    boltz_stability(people, cluster = ids, select = "full", subsamples = 20),
    boltz_compare(people, ids %% 2, cluster = ids, select = "full", permutations = 9)
  ), classes = "boltzlab_warning")
  for (result in results) expect_true("clusters" %in% result$notes$code)
})

test_that("whole weights need their kind", {
  expect_refusal(boltz_fit(symptoms, weights = 500 + 1:600), "`weight_kind = \"counts\"`")
})

test_that("a comparison takes its null hypothesis", {
  p_values <- function(...) {
    boltz_compare(symptoms, rep(1:2, 300), select = "full", permutations = 39, seed = 1,
                  ...)$edges$p_value
  }
  expect_identical(p_values(), p_values(null = "weights"))
  expect_false(identical(p_values(), p_values(null = "groups")))
  expect_refusal(p_values(null = "biases"), "`null` ")
})

test_that("columns are chosen by name, position, pattern or range", {
  others <- stats::setNames(lapply(3:14, function(k) 1:600 %% k), paste0("check_", 1:12))
  wide <- cbind(symptoms, others)
  expect_same_fit(wide, columns = names(symptoms))
  expect_same_fit(wide, columns = 1:5)
  expect_same_fit(wide, drop = "check_*")
  expect_same_fit(wide, drop = "check_1:check_12")
  expect_equal(logLik(boltz_fit(unname(as.matrix(wide)), columns = 1:5)), logLik(fitted))
  expect_error(boltz_fit(wide), "check_1'.*check_12.*`columns", class = "boltzlab_error")
})

test_that("a total is no variable, and an adjacency matrix is no table", {
  ratings <- cbind(symptoms, Total = rowSums(symptoms))
  expect_refusal(boltz_fit(ratings, threshold = 1), "`drop = \"Total\"`")
  expect_same_fit(ratings, threshold = 1, drop = "Total")
  adjacency <- (fitted$weiadj != 0) + 0
  expect_refusal(boltz_fit(adjacency), "adjacency")
  expect_refusal(boltz_fit(as.data.frame(adjacency)), "adjacency")
})

test_that("labels of every kind are read", {
  suppressWarnings(expect_same_fit(recoded(function(x) c("low", "high")[x + 1])),
                   classes = "boltzlab_warning")
  votes <- recoded(function(x) ifelse(x == 1, c("Aye", "Yea"), "No"))
  expect_same_fit(votes, one = c("Aye", "Yea"))
  expect_same_fit(votes, one = lapply(votes, function(x) c("Aye", "Yea")))
  expect_same_fit(recoded(function(x) c(".", "95")[x + 1]), threshold = 90, zero = ".")
})

test_that("missing codes may be a list, or by column", {
  codes <- rep(c(8, 0, 9, 0, 0), 120)
  ratings <- transform(4 * symptoms, worry = ifelse(codes > 0, codes, worry))
  expected <- boltz_fit(transform(symptoms, worry = ifelse(codes > 0, NA, worry)))
  expect_same_fit(ratings, threshold = 3, na = 8:9, as = expected)
  model <- boltz_fit(ratings, threshold = 3, na = list(worry = 8:9))
  expect_identical(coef(model), coef(expected))
  expect_identical(predict(model), predict(expected))
  expect_identical(predict(model, ratings["fatigue"]), predict(expected, symptoms["fatigue"]))
  expect_warning(boltz_fit(symptoms, na = 77), "`na` .*77")
})

test_that("a prediction needs only some of the variables", {
  blanked <- replace(symptoms, 3:5, NA)
  expect_identical(predict(fitted, symptoms[2:1], target = "worry"),
                   predict(fitted, blanked, target = "worry"))
})

test_that("a fit that fails its check warns", {
  expect_warning(model <- boltz_fit(symptoms, select = "full", learner = "cd", epochs = 1,
                                    rate = 1e-6), "not converged", class = "boltzlab_warning")
  expect_false(model$converged)
})
