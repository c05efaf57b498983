\name{boltz_save}
\alias{boltz_save}
\alias{boltz_load}
\title{Model Files}
\description{
  The JSON file of the boltzlab program and its Python package. It has the parameters, the coding and
  the options of the fit, and none of the data. Within \R, \code{\link{saveRDS}} keeps more.
  Both functions also take UAI files, QUBO files and the CSV of spins.
}
\usage{
boltz_save(model, file, to = NULL)

boltz_load(file)
}
\arguments{
  \item{model}{A model.}
  \item{file}{A path. An old file is replaced only once the new one is whole.}
  \item{to}{\code{"json"}, \code{"uai"}, \code{"qubo"} or \code{"spins"}. By default it is that of
    the extension \code{.uai}, \code{.qubo} or \code{.csv}, and else JSON.}
}
\value{The model, as from \code{\link{boltz_fit}}; invisibly from \code{boltz_save}.}
\examples{
model <- boltz_load(system.file("extdata", "symptoms.json", package = "boltzlab"))
file <- tempfile(fileext = ".json")
boltz_save(model, file)
identical(coef(boltz_load(file)), coef(model))
}
