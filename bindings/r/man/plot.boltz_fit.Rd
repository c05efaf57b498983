\name{plot.boltz_fit}
\alias{plot.boltz_fit}
\title{Draw a Network, Its Weights, a Learning Curve or Images}
\description{
  Positive edges are blue, negative ones red and dashed, and stronger ones wider. Hidden units are
  squares. Up to 100 variables are labelled.
}
\usage{
\method{plot}{boltz_fit}(x, layout = NULL, communities = x$communities, main = NULL, ...,
     type = "network", image_shape = NULL)
}
\arguments{
  \item{x}{A model.}
  \item{layout}{A matrix of two columns, with a row for each variable and then each hidden unit.
    By default the edges pull as springs.}
  \item{communities}{To colour the variables by, as for \code{\link{boltz_fit}}.}
  \item{main, ...}{For \code{\link[graphics]{title}}.}
  \item{type}{\code{"network"}; \code{"weights"}, a heat map, for a network too dense to read;
    \code{"curve"}, after a fit with \code{curve = TRUE};
    \code{"filters"}, the weights of up to 100 hidden units as images; or \code{"samples"}, 100 rows
    from the model as images.}
  \item{image_shape}{The height and width of an image whose pixels are the variables, line by line.
    By default it is square, or else one line.}
}
\value{The layout, the weights among all units, the curve, or a matrix with a column for each image, invisibly.}
\examples{
model <- boltz_load(system.file("extdata", "symptoms.json", package = "boltzlab"))
plot(model, communities = c("sleep", "sleep", "mood", "body", "body"))
}
