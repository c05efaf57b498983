\name{boltz_ising}
\alias{boltz_ising}
\alias{boltz_qubo}
\title{A Model from Its Coefficients}
\description{
  \code{boltz_ising} has spins \eqn{t} of -1 and +1, with the energy
  \deqn{E = offset - \sum_i h_i t_i - \sum_{i<j} J_{ij} t_i t_j.}
  So a positive coupling makes two spins agree, as in IsingSampler; dimod has the opposite signs.
  \code{boltz_qubo} has variables \eqn{x} of 0 and 1, with \eqn{E = offset + x'Qx}.
  In both, a state has the weight \eqn{\exp(-E)}.
}
\usage{
boltz_ising(h, J, offset = 0)

boltz_qubo(Q, offset = 0)
}
\arguments{
  \item{h}{A field for each spin, or one for all.}
  \item{J}{A symmetric or triangular matrix with a diagonal of 0. Each pair counts once.}
  \item{Q}{A square matrix. All its entries count.}
  \item{offset}{A constant of the energy.}
}
\value{A model, as from \code{\link{boltz_load}}. Its \code{weiadj} is in 0/1 coding.}
\examples{
triangle <- boltz_ising(0, diag(3) - 1)
boltz_minimize(triangle, n = 7)$table
}
