\name{plot.boltz_fit}
\alias{plot.boltz_fit}
\title{Draw a Network}
\description{
  Positive edges are blue, negative ones red and dashed, and stronger ones wider. Hidden units are
  squares. Up to 100 variables are labelled.
}
\usage{
\method{plot}{boltz_fit}(x, layout = NULL, communities = x$communities, main = NULL, ...)
}
\arguments{
  \item{x}{A model.}
  \item{layout}{A matrix of two columns, with a row for each variable and then each hidden unit.
    By default the edges pull as springs.}
  \item{communities}{To colour the variables by, as for \code{\link{boltz_fit}}.}
  \item{main, ...}{For \code{\link[graphics]{title}}.}
}
\value{The layout, invisibly.}
\examples{
model <- boltz_load(system.file("extdata", "symptoms.json", package = "boltzlab"))
plot(model, communities = c("sleep", "sleep", "mood", "body", "body"))
}
