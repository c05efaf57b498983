\name{boltz_describe}
\alias{boltz_describe}
\alias{boltz_minimize}
\alias{plot.boltz_description}
\title{Moments, Temperatures and Lowest States}
\description{
  The commands \code{describe} and \code{minimize} of the program. They are exact for small or sparse
  models, and otherwise anneal. Energies and ln Z include the constant of the model's source.
}
\usage{
boltz_describe(model, data = NULL, temperature = NULL, ..., seed = NULL)

boltz_minimize(model, data = NULL, n = NULL, labels = TRUE, ..., seed = NULL)

\method{plot}{boltz_description}(x, type = "heat_capacity", xlab = "temperature",
     ylab = chartr("_", " ", type), ...)
}
\arguments{
  \item{model}{A model.}
  \item{data}{Rows to set the model against, or to descend from.}
  \item{temperature}{Positive numbers.}
  \item{n}{How many states: by default 1, or all the local minima of \code{data}.}
  \item{labels}{Whether states have the model's labels, such as -1 and 1, or else 0 and 1.}
  \item{seed}{As for \code{\link{boltz_fit}}.}
  \item{x}{A description with temperatures.}
  \item{type}{\code{"heat_capacity"}, \code{"energy"}, \code{"entropy"} or \code{"log_z"}. Dotted
    lines are two standard errors away.}
  \item{xlab, ylab}{The labels of the axes.}
  \item{...}{Any other option of the command; for \code{plot}, graphical parameters.}
}
\value{
  \code{boltz_describe} gives the data frames \code{information} (entropies and ln Z), \code{means}
  (the chance of 1), \code{correlations}, \code{row_sums}, \code{triplets} and \code{temperatures}.

  \code{boltz_minimize} gives the lowest \code{energy}, its \code{state}, and whether that is
  \code{exact}. \code{states} has the lowest states, or the local minima that the rows of \code{data}
  descend to, and \code{table} has the energy of each and the share of rows in its basin.
}
\examples{
magnet <- boltz_ising(0, (1 - diag(12)) / 12)
plot(boltz_describe(magnet, temperature = seq(0.2, 2, 0.1)))
boltz_minimize(magnet, simulate(magnet, 500))$table
}
