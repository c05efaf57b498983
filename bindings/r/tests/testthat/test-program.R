# The package against the boltzlab program, and against its page of the manual.

bytes_of <- function(file) readBin(file, "raw", file.size(file))

as_file <- function(data) {
  file <- tempfile(fileext = ".csv")
  utils::write.csv(data, file, row.names = FALSE)
  file
}

data <- transform(symptoms, insomnia = insomnia == 1, worry = factor(worry, 1:0, c("yes", "no")),
                  fatigue = replace(2 * fatigue - 1, seq(1, 600, 9), NA))

test_that("one seed gives the program's model file, byte for byte", {
  settings <- list(
    list(),
    list(select = "l1-ebic", gamma = 0.5, rule = "or", refit = TRUE, bootstrap = 10),
    list(select = "cif-cv", folds = 3, candidates = 4, l2 = 0.01, missing = "drop"),
    list(select = "cif-htest", alpha = 0.01, one = "no"),
    list(hidden = 2, learner = "pcd", rate = 0.05, epochs = 20, batch = 32)
  )
  theirs <- tempfile()
  ours <- tempfile()
  for (arguments in settings) {
    flags <- sub("=TRUE", "", sprintf("--%s=%s", names(arguments), as.character(arguments)))
    program("fit", as_file(data), "-o", theirs, "--seed=12", flags)
    boltz_save(suppressWarnings(do.call(boltz_fit, c(list(data, seed = 12), arguments))), ours)
    expect_identical(bytes_of(ours), bytes_of(theirs))
  }
  expect_match(program("--version"), as.character(utils::packageVersion("boltzlab")), fixed = TRUE)
})

test_that("model files pass both ways, and queries agree", {
  file <- tempfile()
  table_of <- function(...) utils::read.csv(text = program(...))
  program("fit", as_file(data), "-o", file)
  model <- boltz_load(file)
  expect_same_fit(data, as = model)
  unlink(file)
  boltz_save(model, file)
  expect_identical(simulate(model, 100, seed = 5, given = list(worry = "no"), labels = FALSE),
                   table_of("sample", file, "-n", 100, "--seed=5", "--given", "worry=no"),
                   ignore_attr = "seed")
  expect_equal(unname(predict(model, data)),
               unname(as.matrix(table_of("predict", file, as_file(data)))), tolerance = 1e-5)
  expect_equal(boltz_centrality(model), table_of("centrality", file))
})

test_that("the examples of the manual run", {
  page <- outside("BOLTZLAB_R_PAGE")
  lines <- c(readLines(page), readLines(file.path(dirname(page), "ising.md")))
  fences <- matrix(grep("^```", lines), 2)
  fences <- fences[, lines[fences[1, ]] == "```r"]
  blocks <- apply(fences, 2, function(ends) lines[(ends[1] + 1):(ends[2] - 1)], simplify = FALSE)
  needs_qgraph <- vapply(blocks, function(block) any(grepl("qgraph::", block)), NA)
  if (!nzchar(Sys.getenv("BOLTZLAB_R_PEERS"))) blocks <- blocks[!needs_qgraph]
  old <- setwd(tempdir())
  on.exit(setwd(old))
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off(), add = TRUE)
  expect_no_warning(expect_output(
    source(exprs = parse(text = unlist(blocks)), local = new.env(), print.eval = TRUE),
    "Permutation tests"
  ))
})

test_that("a tuned and a deep model are the program's", {
  theirs <- tempfile()
  ours <- tempfile()
  train <- data[1:400, ]
  valid <- data[401:600, ]
  program("fit", as_file(train), "-o", theirs, "--tune", "--budget=0.1", "--validation",
          as_file(valid))
  boltz_save(suppressWarnings(boltz_fit(train, tune = TRUE, budget = 0.1, validation = valid,
                                        seed = 0)), ours)
  expect_identical(bytes_of(ours), bytes_of(theirs))
  program("fit", as_file(symptoms), "-o", theirs, "--layers=3,2")
  boltz_save(suppressWarnings(boltz_fit(symptoms, layers = c(3, 2), seed = 0)), ours)
  expect_identical(bytes_of(ours), bytes_of(theirs))
})
