\name{boltz_stability}
\alias{boltz_stability}
\alias{print.boltz_stability}
\alias{summary.boltz_stability}
\alias{plot.boltz_stability}
\title{Stability of Centrality}
\description{
  Repeats the whole fit with 5\% to 75\% of the rows dropped, and correlates each index of
  centrality with that of all rows. An index's CS coefficient is the largest share at which more
  than 95\% of the correlations are above 0.7. Below 0.25 it should not be read; above 0.5 is good.
}
\usage{
boltz_stability(data, ..., subsamples = NULL, seed = NULL)

\method{plot}{boltz_stability}(x, xlab = "Share of rows dropped",
     ylab = "Correlation with all rows", ylim = c(-1, 1), ...)
}
\arguments{
  \item{data, seed}{As for \code{\link{boltz_fit}}.}
  \item{...}{Other arguments of \code{\link{boltz_fit}}, by name, but for \code{hidden} and
    \code{bootstrap}. For \code{plot}, graphical parameters.}
  \item{subsamples}{Their number (1000), over ten shares.}
  \item{x}{The result.}
  \item{xlab, ylab, ylim}{As for \code{\link[graphics]{plot.default}}.}
}
\value{
  A list of class \code{boltz_stability}, with methods for \code{print}, \code{summary} and
  \code{plot}.
  \item{cs}{A data frame of each \code{index} and its \code{cs}.}
  \item{levels}{For each \code{index} and share \code{dropped}: the \code{mean} correlation, its
    2.5\% and 97.5\% points \code{low} and \code{high}, and the share \code{agreeing} above 0.7.}
  \item{model}{The model of all rows.}
  \item{notes}{As a model's.}
}
\examples{
truth <- boltz_load(system.file("extdata", "symptoms.json", package = "boltzlab"))
stability <- boltz_stability(simulate(truth, 1000, seed = 1), seed = 1)
stability
plot(stability)
}
