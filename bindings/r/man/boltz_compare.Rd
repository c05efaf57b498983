\name{boltz_compare}
\alias{boltz_compare}
\alias{print.boltz_comparison}
\alias{summary.boltz_comparison}
\alias{plot.boltz_comparison}
\title{Compare the Networks of Groups}
\description{
  Tests whether two or more groups of rows share one network, by permuting the groups and repeating
  the whole fit. Each statistic is the largest of the groups' values less the smallest.
}
\usage{
boltz_compare(data, by, ..., paired = NULL, permutations = NULL, null = NULL,
              seed = NULL)

\method{plot}{boltz_comparison}(x, layout = NULL, ...)
}
\arguments{
  \item{data, seed}{As for \code{\link{boltz_fit}}.}
  \item{by}{Each row's group: the name of a column, or a vector.}
  \item{...}{Other arguments of \code{\link{boltz_fit}}, by name, but for \code{hidden} and
    \code{bootstrap}. For \code{plot}, those of \code{\link[graphics]{title}}.}
  \item{paired}{For repeated measures, each row's person: the name of a column, or a vector. Groups
    are then swapped within a person.}
  \item{permutations}{Their number (1000).}
  \item{null}{What the groups share if they do not differ: their \code{"weights"} (the default),
    whatever their thresholds; or with \code{"groups"} everything, as in NetworkComparisonTest.}
  \item{x}{The result, whose networks are drawn with one layout and one scale.}
  \item{layout}{As for \code{\link{plot.boltz_fit}}.}
}
\value{
  A list of class \code{boltz_comparison}, with methods for \code{print}, \code{summary} and
  \code{plot}. The first four members are data frames.
  \item{groups}{Each \code{group}, its \code{rows}, and its \code{strength}: the sum of the sizes of
    its weights.}
  \item{tests}{The \code{statistic} and \code{p_value} of structure, which is the largest difference
    in an edge, and of strength.}
  \item{edges, centrality}{The same for each edge, and for each variable under each index.
    \code{p_adjusted} allows for their number.}
  \item{models}{Each group's model, by name. They keep no data.}
  \item{notes}{As a model's.}
}
\examples{
truth <- boltz_load(system.file("extdata", "symptoms.json", package = "boltzlab"))
symptoms <- simulate(truth, 1000, seed = 1)
symptoms$clinic <- rep(c("north", "south"), each = 500)
symptoms$headache[1:500] <- rev(symptoms$headache[1:500])  # Cuts its edge in the north.

comparison <- boltz_compare(symptoms, by = "clinic", seed = 1)
summary(comparison)
plot(comparison)
}
