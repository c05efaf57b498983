\name{predict.boltz_fit}
\alias{predict.boltz_fit}
\alias{simulate.boltz_fit}
\alias{logLik.boltz_fit}
\title{Predict, Simulate and Score}
\description{
  These are exact for small or sparse models. Otherwise they anneal, and warn if that does not
  converge.
}
\usage{
\method{predict}{boltz_fit}(object, newdata = NULL, type = "response", target = NULL,
        coded = FALSE, precision = NULL, seed = NULL, threads = NULL,
        method = NULL, ...)

\method{simulate}{boltz_fit}(object, nsim = 1, seed = NULL, given = NULL, labels = TRUE,
         precision = NULL, threads = NULL, method = NULL, start = NULL, ...)

\method{logLik}{boltz_fit}(object, newdata = NULL, coded = FALSE, precision = NULL,
       seed = NULL, threads = NULL, method = NULL, ...)
}
\arguments{
  \item{object}{A model.}
  \item{newdata}{A data frame or a matrix; by default, the one that was fitted. Its columns are
    matched by name, or by position if there are no names, and are read with the model's
    \code{coding} and \code{na}. Its rows are not weighted.}
  \item{type}{\code{"response"} for the probability that each variable is 1, given the row's other
    known cells; \code{"hidden"} for that of each hidden unit; or \code{"loglik"} for the
    log-likelihood of the row's known cells.}
  \item{target}{The variables to predict; by default, all. A variable that \code{newdata} lacks is
    unknown.}
  \item{coded}{Whether \code{newdata} holds 0 and 1 in place of the model's labels or ratings.}
  \item{nsim}{The number of rows.}
  \item{start}{With \code{sweeps}, which runs plain Gibbs chains of that length and checks nothing:
    the rows that they start from. By default there is then a chain for each.}
  \item{given}{Values to hold fixed, by name: 0, 1 or a label.}
  \item{labels}{Whether the rows have the data's own labels, or else 0 and 1. A value of
    \code{given} that could be either is then a label. A variable with a threshold has only 0 and 1.}
  \item{precision}{The standard error, in nats, at which annealing stops.}
  \item{method}{\code{"exact"} or \code{"annealing"} forces that method. By default a sum is exact
    if that takes a few seconds at most.}
  \item{seed, threads}{As for \code{\link{boltz_fit}}.}
  \item{...}{Any other option of the program's command, by name, with \code{_} for \code{-}.}
}
\value{
  \code{predict} gives a matrix with a row for each of \code{newdata}, or for \code{"loglik"} a
  vector. If it is not exact, its attribute \code{error} has the standard errors.

  \code{simulate} gives a data frame, with the attribute \code{seed} that
  \code{\link[stats]{simulate}} describes. It also takes \code{temperature}, and with
  \code{energy = TRUE} the attribute \code{energy} has each row's.

  \code{logLik} gives the sum over the rows, with the attributes \code{nobs}; \code{error}, the
  standard error from annealing; and \code{df}, the number of parameters, which does not allow for a
  penalty or for the choice of edges.
}
\examples{
truth <- boltz_load(system.file("extdata", "symptoms.json", package = "boltzlab"))
symptoms <- simulate(truth, 1000, seed = 1)
model <- boltz_fit(symptoms)

predict(model, head(symptoms), target = "fatigue")
colMeans(simulate(model, 1000, given = list(worry = 1)))
BIC(model, boltz_fit(symptoms, select = "full"))
}
