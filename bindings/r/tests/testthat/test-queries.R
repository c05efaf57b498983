states <- enumerated(fitted)

# The probability of a row's known cells.
probability <- function(row) sum(merge(states, row[!is.na(row)])$p)

test_that("logLik is that of enumeration, and AIC and BIC follow", {
  expected <- sum(log(merge(symptoms, states)$p))
  parameters <- 5 + sum(fitted$weiadj != 0) / 2
  expect_equal(c(logLik(fitted)), expected)
  expect_equal(AIC(fitted), 2 * parameters - 2 * expected)
  expect_equal(BIC(fitted), log(600) * parameters - 2 * expected)
  expect_equal(c(logLik(fitted, symptoms[1:10, 5:1])), sum(log(merge(symptoms[1:10, ], states)$p)))
})

test_that("method chooses between an exact sum and annealing", {
  exact <- logLik(fitted, method = "exact")
  annealed <- logLik(fitted, method = "annealing", seed = 1)
  expect_equal(attr(exact, "error"), 0)
  expect_gt(attr(annealed, "error"), 0)
  expect_lt(abs(c(annealed) - c(exact)), 4 * attr(annealed, "error"))
  expect_error(simulate(fitted, method = "gibbs"), "annealing")
})

test_that("predictions are those of enumeration, row for row", {
  rows <- symptoms[11:14, 5:1]
  rows$worry[2] <- NA
  rows[3, ] <- NA
  each_row <- function(f) vapply(split(rows, rownames(rows)), function(row) f(as.list(row)), 0)
  known <- function(row) if (all(is.na(row))) 1 else probability(row)
  fatigue <- each_row(function(row) {
    known(replace(row, "fatigue", 1)) / known(replace(row, "fatigue", NA))
  })
  expect_equal(predict(fitted, rows)[, "fatigue"], fatigue)
  expect_equal(predict(fitted, rows[-4], target = "fatigue"), cbind(fatigue))
  expect_equal(predict(fitted, rows, type = "loglik"), log(each_row(known)))
  expect_refusal(predict(fitted, rows[-4], type = "loglik"), "'fatigue'")
  expect_refusal(predict(fitted, data = rows), "`data` is not an argument")
})

test_that("hidden units have the logistic of their weights", {
  model <- boltz_fit(symptoms, hidden = 2, seed = 1)
  fields <- sweep(as.matrix(symptoms) %*% model$hidden$weights, 2, model$hidden$thresholds, "+")
  expect_equal(unname(predict(model, type = "hidden")), unname(plogis(fields)), tolerance = 1e-6)
  expect_identical(coef(model)[["worry:(hidden 2)"]], model$hidden$weights["worry", 2])
  expect_identical(attr(logLik(model), "df"), 17L)
})

test_that("simulated rows follow the model, given what is fixed", {
  rows <- simulate(fitted, 20000, seed = 1, given = list(worry = 1))
  worried <- states[states$worry == 1, ]
  expected <- colSums(worried[1:5] * worried$p) / sum(worried$p)
  expect_lt(max(abs(colMeans(rows) - expected)), 0.015)
  expect_true(all(rows$worry == 1))
  expect_refusal(simulate(fitted, given = 1), "`given` takes NAME=VALUE")
  expect_refusal(simulate(fitted, 0), "`nsim` is 0, and must be")
})

test_that("simulate() keeps its seed as the generic says", {
  expect_identical(attr(simulate(fitted, seed = 3), "seed"),
                   structure(3, kind = as.list(RNGkind())))
  rows <- simulate(fitted, 50)
  assign(".Random.seed", attr(rows, "seed"), globalenv())
  expect_identical(simulate(fitted, 50), rows)
})

test_that("simulated rows can have the data's labels, and be read again", {
  data <- transform(symptoms, insomnia = insomnia == 1, fatigue = fatigue + 1L,
                    worry = factor(worry, 0:1, c("no", "yes")))
  model <- boltz_fit(data, one = c(fatigue = 2))
  rows <- simulate(model, 50, seed = 1)
  bits <- simulate(model, 50, seed = 1, labels = FALSE)
  expect_identical(rows[0, ], data[0, ], ignore_attr = "seed")
  expect_identical(logLik(model, rows), logLik(model, bits, coded = TRUE))
  fixed <- simulate(model, 20, given = data.frame(fatigue = 1, worry = factor("yes")))
  expect_true(all(fixed$fatigue == 1 & fixed$worry == "yes"))
  expect_refusal(simulate(model, given = list(fatigue = 1), labels = FALSE), "`labels = TRUE`")
  ticks <- boltz_fit(replace(symptoms, symptoms == 0, NA), blank = 0)
  expect_identical(simulate(ticks, 50, seed = 1), simulate(fitted, 50, seed = 1))
})
