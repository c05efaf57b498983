test_that("every kind of column gives the same model", {
  words <- function(x) c("no", "yes")[x + 1]
  expect_same_fit(recoded(as.double))
  expect_same_fit(recoded(as.logical))
  expect_same_fit(recoded(as.raw))
  expect_same_fit(recoded(I))
  expect_same_fit(recoded(function(x) 2 * x - 1))
  expect_same_fit(recoded(words))
  expect_same_fit(recoded(factor))
  expect_same_fit(recoded(function(x) factor(words(x), c("yes", "unused", "no"))))
  expect_warning(expect_same_fit(recoded(function(x) ordered(x, 0:1, c("tiny", "huge")))),
                 "'huge' is 1; use `one = <LABEL>`")
  expect_same_fit(recoded(function(x) c("tiny", "huge")[x + 1]), one = "huge")
  expect_same_fit(recoded(function(x) ifelse(x == 1, "ticked", NA)), blank = 0)
  expect_same_fit(recoded(function(x) 3 * x + seq_along(x) %% 3), threshold = 3)
  expect_same_fit(structure(symptoms, class = c("tbl_df", "tbl", "data.frame")))
})

test_that("the codes of an ordered factor are never taken for data", {
  sized <- function(x) ordered(x, 0:1, c("tiny", "huge"))
  suppressWarnings(expect_same_fit(recoded(sized), na = 1:2), classes = "boltzlab_warning")
  ratings <- boltz_fit(3 * symptoms, threshold = 3)
  expect_error(predict(ratings, recoded(sized)), "tiny|huge", class = "boltzlab_error")
})

test_that("unused levels and the intervals of cut() keep their order", {
  for (recode in list(function(x) ordered(2 * x, 0:2, c("tiny", "medium", "huge")),
                      function(x) cut(7 + 7 * x, c(5, 10, 20)))) {
    suppressWarnings(expect_same_fit(recoded(recode)), classes = "boltzlab_warning")
  }
})

test_that("haven's missing values and labels mean what they do in the file", {
  skip_if_not_installed("haven")
  gaps <- seq(3, 600, 7)
  x <- symptoms$worry
  with_worry <- function(column) replace(symptoms, "worry", list(column))
  expected <- boltz_fit(with_worry(replace(x, gaps, NA)))
  ticks <- replace(ifelse(x == 1, 1, NA), gaps, haven::tagged_na("a"))
  for (column in list(ticks, haven::labelled(ticks, c(Refused = haven::tagged_na("a"))),
                      haven::labelled_spss(replace(c("no", "yes")[x + 1], gaps, "x"),
                                           na_values = "x"))) {
    expect_same_fit(with_worry(column), blank = 0, as = expected)
  }
  open <- structure(replace(1 + 4 * x, gaps, -9), na_range = c(NaN, 0), class = "haven_labelled")
  expect_same_fit(with_worry(open), threshold = c(worry = 3), as = expected)
  scale <- haven::labelled(replace(1 + 4 * x, gaps, 6), c(Never = 1, Always = 5, `Don't know` = 6))
  expect_refusal(boltz_fit(with_worry(scale), threshold = c(worry = 3)), "`na = 6`")
  expect_same_fit(with_worry(scale), threshold = c(worry = 3), na = 6, as = expected)
})

test_that("results show which label is 1", {
  model <- boltz_fit(transform(symptoms, worry = c("cat", "dog")[worry + 1]), zero = "cat")
  expect_output(print(model), "1 stands for: worry = dog")
  expect_identical(model$edges$b_one == "dog", model$edges$b == "worry")
  expect_identical(boltz_centrality(model)$variable_one, c("", "", "dog", "", ""))
  expect_named(fitted$edges, c("a", "b", "weight"))
})

test_that("padded names serve as they are", {
  data <- stats::setNames(symptoms, paste0(" ", names(symptoms)))
  model <- boltz_fit(data, threshold = c(` worry` = 1), one = c(` fatigue` = 1),
                     graph = structure(fitted$weiadj, dimnames = list(names(data), names(data))),
                     communities = list(names(data)[1:2], names(data)[3:5]))
  expect_equal(coef(model), coef(fitted), tolerance = 1e-3)
  expect_identical(predict(model, data[-3], target = " worry"), predict(model, target = "worry"))
  expect_true(all(simulate(model, 9, given = list(` worry` = 1))$worry == 1))
})

test_that("a threshold may be for one column, and loses no digit", {
  data <- transform(symptoms, worry = ifelse(worry == 1, 0.1 + 0.2, 0.3))
  expect_same_fit(data, threshold = c(worry = 0.1 + 0.2))
  model <- boltz_fit(symptoms, threshold = c(worry = 1 / 3, 1))
  expect_identical(model$coding$threshold, c(1, 1, 1 / 3, 1, 1))
  expect_refusal(boltz_fit(symptoms, threshold = 1:5), "`threshold` must be a number for all")
})

test_that("matrices are read, with or without names", {
  matrix <- as.matrix(symptoms)
  for (data in list(matrix, matrix + 0, matrix == 1, ifelse(matrix == 1, "y", "n"))) {
    expect_same_fit(data)
  }
  unnamed <- boltz_fit(unname(matrix))
  expect_named(unnamed$thresholds, paste0("V", 1:5))
  expect_identical(unname(unnamed$weiadj), unname(fitted$weiadj))

  # By position, even where the model's names are those that other positions would get.
  shuffled <- as.data.frame(unname(matrix))[c(3, 1, 2)]
  model <- boltz_fit(shuffled)
  expect_identical(predict(model, unname(as.matrix(shuffled))), predict(model), ignore_attr = TRUE)
})

test_that("every way to say missing gives the same model", {
  gaps <- seq(3, 600, 7)
  with_gaps <- function(x, gap) replace(symptoms, "worry", list(replace(x, gaps, gap)))
  x <- symptoms$worry
  expected <- boltz_fit(with_gaps(x, NA))
  expect_false(identical(coef(expected), coef(fitted)))
  expect_same_fit(with_gaps(x + 0, NaN), as = expected)
  expect_same_fit(with_gaps(x == 1, NA), as = expected)
  expect_same_fit(with_gaps(as.character(x), NA), as = expected)
  expect_same_fit(with_gaps(addNA(x), NA), as = expected)
  expect_same_fit(with_gaps(x, 99), na = 99, as = expected)
  expect_same_fit(with_gaps(x, NA), missing = "drop", as = boltz_fit(symptoms[-gaps, ]))
  expect_identical(predict(boltz_fit(with_gaps(x, 99), na = 99)), predict(expected))

  # As haven makes them. Yes is the smaller code.
  labelled <- function(x, gap, ...) {
    column <- structure(replace(x, gaps, gap), ...,
                        class = c("haven_labelled_spss", "haven_labelled"))
    replace(symptoms, "worry", list(column))
  }
  labels <- c(Yes = 1, No = 2, Refused = 9, Skipped = NA)
  expect_same_fit(labelled(2 - x, 9, labels = labels, na_values = 9), as = expected)
  expect_same_fit(labelled(2 - x, 9, labels = labels, na_range = c(8, Inf)), as = expected)
  expect_same_fit(labelled(c("b", "a")[x + 1], "x", labels = c(Yes = "a", No = "b"),
                           na_values = "x"), as = expected)
})

test_that("names and labels may be in any encoding", {
  name <- "m\u00fcde"
  data <- transform(symptoms, fatigue = c("nicht m\u00fcde", name)[fatigue + 1])
  names(data)[2] <- name
  latin <- data
  names(latin) <- iconv(names(data), "UTF-8", "latin1")
  latin[[2]] <- iconv(data[[2]], "UTF-8", "latin1")
  model <- boltz_fit(latin, one = stats::setNames(name, names(latin)[2]), seed = 0)
  expect_identical(names(model$thresholds), names(data))
  expect_identical(model$coding$one[2], name)
  expect_identical(unname(model$weiadj), unname(fitted$weiadj))
  expect_identical(predict(model, data), predict(model, latin))

  Encoding(names(latin)) <- "unknown"  # As from read.csv(), when it is not told the encoding.
  expect_error(predict(model, latin), "column 2: its name is not valid UTF-8")
})

test_that("a column that names the rows is set aside, with a note", {
  model <- boltz_fit(cbind(symptoms, day = as.Date("2020-01-01") + 1:600))
  expect_identical(coef(model), coef(fitted))
  expect_output(print(summary(model)), "'day'.*set aside")
})

test_that("weights count rows, from a column or a vector", {
  counts <- aggregate(list(n = rep(1, 600)), symptoms, sum)
  model <- boltz_fit(counts, weights = "n", weight_kind = "counts", select = "full")
  expect_equal(coef(model), coef(boltz_fit(symptoms, select = "full")), tolerance = 1e-5)
  expect_same_fit(counts[1:5], weights = counts$n, weight_kind = "counts", select = "full",
                  as = model)
  expect_equal(logLik(model), logLik(model, symptoms))
  expect_identical(nrow(predict(model)), nrow(counts))
  survey <- boltz_fit(counts, weights = "n", weight_kind = "survey", select = "full")
  expect_warning(logLik(survey), "AIC", class = "boltzlab_survey_weights")
})

test_that("what is no table is refused", {
  expect_refusal(boltz_fit(1:3), "`data` must be a data frame or a matrix")
  expect_refusal(boltz_fit(NULL), "`data` must be a data frame or a matrix")
  expect_refusal(boltz_fit(symptoms[0, ]), "`data` has no rows")
  expect_refusal(boltz_fit(symptoms[, 0]), "`data` has no columns")
  expect_refusal(boltz_fit(cbind(symptoms, z = I(as.list(1:600)))), "column 'z' that is a list")
  expect_refusal(boltz_fit(symptoms, weights = 1:3), "each of the 600 rows")
  short <- structure(list(a = 0:1), row.names = 1:1000, class = "data.frame")
  expect_refusal(boltz_fit(short), "'a' is shorter")
})
