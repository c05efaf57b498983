\name{boltzlab-package}
\alias{boltzlab-package}
\alias{boltzlab}
\docType{package}
\title{Boltzmann Machines and Ising Networks for Binary Data}
\description{
  Start with \code{\link{boltz_fit}}. \code{\link{boltz_centrality}}, \code{\link{boltz_stability}}
  and \code{\link{boltz_compare}} analyse a network, and \code{\link{boltz_save}} passes a model to
  the boltzlab program or its Python package.
}
\section{Warnings, errors and notes}{
  A warning has the class \code{boltzlab_warning}, and an error \code{boltzlab_error}. Most also
  have a class for their cause, such as \code{boltzlab_many_values}, which stays when the wording
  changes. Their member \code{code} is that cause, as \code{"many-values"}, and \code{arguments}
  names the arguments that would cure it.

  What was only guessed or chosen is a note, and is not signalled. A result keeps its notes and
  warnings in the data frame \code{notes}, and \code{summary} shows them.
}
\section{Seeds}{
  Without \code{seed}, a call draws one from \R's generator, so \code{\link{set.seed}} makes it
  repeatable. With \code{seed}, it leaves that generator alone, and gives what the program gives for
  that seed. The number of threads never changes a result.
}
\section{Long work}{
  It can be interrupted. In an interactive session it shows its progress after a second;
  \code{options(boltzlab.progress = TRUE)} or \code{FALSE} decides that for any session.
}
\examples{
ratings <- data.frame(a = c(1, 2, 3, 4, 5, 4), b = c(2, 1, 3, 5, 4, 1))
tryCatch(boltz_fit(ratings), boltzlab_many_values = function(error) error$arguments)
}
