# With the real packages, which are slow to install and to load.

test_that("qgraph takes a model, and finds the same centralities", {
  outside("BOLTZLAB_R_PEERS")
  expect_identical(qgraph::getWmat(fitted), fitted$weiadj)
  expect_equal(qgraph::getWmat(qgraph::qgraph(fitted$weiadj, DoNotPlot = TRUE)), fitted$weiadj,
               ignore_attr = "dimnames")
  theirs <- qgraph::centrality_auto(fitted)$node.centrality
  theirs <- theirs[c("Strength", "ExpectedInfluence", "Closeness")]
  ours <- boltz_centrality(fitted)[c("strength", "expected_influence", "closeness")]
  expect_equal(unlist(ours, use.names = FALSE), unlist(theirs, use.names = FALSE))
})

test_that("an SPSS file through haven keeps its labels and its missing values", {
  outside("BOLTZLAB_R_PEERS")
  gaps <- seq(1, 600, 11)
  data <- symptoms
  data$worry <- haven::labelled_spss(replace(2 - symptoms$worry, gaps, 9),
                                     c(Yes = 1, No = 2, Refused = 9), na_values = 9)
  file <- tempfile(fileext = ".sav")
  haven::write_sav(data, file)
  expected <- boltz_fit(transform(symptoms, worry = replace(worry, gaps, NA)))
  expect_same_fit(haven::read_sav(file, user_na = TRUE), as = expected)
  expect_identical(boltz_fit(data)$coding$one[3], "Yes")
})
