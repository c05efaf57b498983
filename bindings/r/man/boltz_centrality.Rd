\name{boltz_centrality}
\alias{boltz_centrality}
\title{Centrality of Each Variable}
\description{The usual indices of a weighted network, for a model without hidden units.}
\usage{
boltz_centrality(model, data = NULL, communities = model$communities,
                 coded = FALSE, threads = NULL)
}
\arguments{
  \item{model}{A model.}
  \item{data}{Rows on which to measure predictability, best held out from the fit.}
  \item{communities, threads}{As for \code{\link{boltz_fit}}.}
  \item{coded}{As for \code{\link{predict.boltz_fit}}.}
}
\value{
  A data frame with a row for each \code{variable}.
  \item{strength}{The sum of the sizes of its weights.}
  \item{expected_influence, expected_influence_2}{The sum of its weights, over one step and two.}
  \item{closeness, betweenness}{Over shortest paths, where an edge's length is 1 over its size.
    Closeness is that within the largest component, and is missing outside it.}
  \item{bridge_strength, bridge_expected_influence}{With communities: the same sums, over the edges
    that leave its community.}
  \item{predictability, predictability_gain}{With data: how often the others predict it rightly, and
    the gain over its commoner value.}
}
\seealso{\code{\link{boltz_stability}}, for whether an index can be trusted.}
\examples{
model <- boltz_load(system.file("extdata", "symptoms.json", package = "boltzlab"))
boltz_centrality(model, communities = list(sleep = 1:2, other = 3:5))
}
