fields <- c(a = 0.5, b = -1, c = 0.25)
upper <- rbind(c(0, 1, -2), c(0, 0, 0.75), 0)
spins <- as.matrix(expand.grid(a = c(-1, 1), b = c(-1, 1), c = c(-1, 1)))
energies <- function(t) unname(drop(2 - t %*% fields - rowSums((t %*% upper) * t)))

test_that("every form of J gives the stated energy", {
  for (couplings in list(upper, t(upper), upper + t(upper))) {
    found <- boltz_minimize(boltz_ising(fields, couplings, 2), n = 8)
    expect_true(found$exact)
    expect_equal(found$table$energy, sort(energies(spins)))
    expect_equal(found$table$energy, energies(as.matrix(found$states)))
    expect_equal(unlist(found$state), spins[which.min(energies(spins)), ])
  }
  expect_equal(boltz_minimize(boltz_ising(3, matrix(0)))$energy, -3)
  expect_error(boltz_ising(0, upper + 2 * t(upper)), "pair twice")
  expect_error(boltz_ising(1:2, upper), "`h` must be one number")
  expect_equal(boltz_minimize(boltz_qubo(rbind(c(1, -2), c(-1, 1)), 5))$energy, 4)
})

test_that("a saved model has its ln Z at every temperature", {
  file <- tempfile(fileext = ".qubo")
  boltz_save(boltz_ising(fields, upper, 2), file)
  found <- boltz_describe(boltz_load(file), temperature = c(2, 0.5))
  expect_equal(found$temperatures$log_z, log(colSums(exp(-energies(spins) %o% c(0.5, 2)))))
  expect_output(print(found), "heat_capacity")
})

test_that("a heat map has the weights of 0/1 coding", {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_equal(unname(plot(boltz_ising(fields, upper), type = "weights")), 4 * (upper + t(upper)))
  expect_equal(c(plot(boltz_ising(1, matrix(0)), type = "weights")), 0)
})

test_that("chains start from given rows", {
  model <- boltz_ising(fields, upper, 2)
  rows <- simulate(model, start = spins, sweeps = 0, energy = TRUE)
  expect_equal(attr(rows, "energy"), energies(spins))
  expect_equal(sum(boltz_minimize(model, spins)$table$share), 1)
})
