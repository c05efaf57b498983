\name{boltz_fit}
\alias{boltz_fit}
\alias{boltz_interrupted}
\alias{print.boltz_fit}
\alias{summary.boltz_fit}
\alias{print.boltz_summary}
\alias{coef.boltz_fit}
\alias{nobs.boltz_fit}
\title{Fit an Ising Network or a Boltzmann Machine}
\description{
  Chooses edges between binary variables, fits their weights, and checks the model against the data.
  With each unit \eqn{x_i} 0 or 1, a state has a probability in proportion to
  \eqn{\exp(\sum_i t_i x_i + \sum_{i<j} w_{ij} x_i x_j)}{exp(sum t_i x_i + sum_(i<j) w_ij x_i x_j)}.
}
\usage{
boltz_fit(data, select = NULL, hidden = NULL, learner = NULL, l2 = NULL,
          alpha = NULL, gamma = NULL, rule = NULL, refit = FALSE, folds = NULL,
          candidates = NULL, rate = NULL, epochs = NULL, batch = NULL,
          bootstrap = NULL, graph = NULL, communities = NULL, weights = NULL,
          weight_kind = NULL, threshold = NULL, na = NULL, missing = NULL,
          one = NULL, zero = NULL, blank = NULL, seed = NULL, threads = NULL,
          layers = NULL, tune = FALSE, budget = NULL, validation = NULL,
          cluster = NULL, columns = NULL, drop = NULL, verbose = NULL,
          init = NULL, partial = FALSE, max_seconds = NULL, curve = FALSE,
          probabilities = NULL, ...)
boltz_interrupted()

\method{summary}{boltz_fit}(object, ...)
\method{coef}{boltz_fit}(object, ...)
\method{nobs}{boltz_fit}(object, ...)
}
\arguments{
  \item{data}{A data frame or a matrix, with a column for each variable; see \sQuote{Columns}.}
  \item{select}{How edges are chosen: \code{"auto"}, \code{"l1-ebic"}, \code{"cif-conditional"},
    \code{"cif-htest"}, \code{"cif-cv"}, \code{"rand-cv"}, \code{"chow-liu"},
    \code{"full"} or \code{"none"}. The
    default, \code{"auto"}, is \code{"l1-ebic"} with \code{refit}, unless a dense model predicts
    clearly better. With hidden units it is \code{"none"}.
    \code{select = "l1-ebic"} alone is the estimator of IsingFit.}
  \item{hidden}{The number of hidden units. By default there are none, unless tuning finds a use for
    some, or the table has over 100 columns and they predict better. Give 0 for a network.}
  \item{learner}{\code{"auto"} (the default), \code{"ml"}, \code{"mcml"}, \code{"ip"}, \code{"pl"},
    \code{"mpf"}, \code{"rise"}, \code{"cd"}, \code{"pcd"} or \code{"cpcd"}.}
  \item{l2}{The penalty on squared weights. The default is a weak prior, and 0 is none.}
  \item{alpha}{The level of the selectors that test (0.05).}
  \item{gamma, rule}{For \code{"l1-ebic"}: a higher \code{gamma} (0.25) is sparser, and an edge is
    needed at both ends (\code{"and"}, the default) or at either (\code{"or"}).}
  \item{refit}{Whether the edges of \code{"l1-ebic"} are fitted again, without the lasso's shrinkage.}
  \item{folds, candidates}{For cross-validation: its folds (5), and how many numbers of edges it
    compares (10).}
  \item{rate, epochs, batch}{For \code{"cd"} and \code{"pcd"}: the step size, the passes over the
    data, and the rows in a step.}
  \item{bootstrap}{The number of resamples for the edges' intervals; none by default.}
  \item{graph}{The edges to fit, instead of chosen ones: a table whose first two columns hold names,
    such as another model's \code{edges}, or a square matrix that is not 0 at each edge.}
  \item{communities}{Each variable's community, in order or by name; or a list with the names or
    positions of each community's variables. For plots, and for bridge centrality.}
  \item{weights}{The rows' weights: the name of a column, or a vector.}
  \item{weight_kind}{\code{"counts"} of rows, or \code{"survey"} weights, of which only the ratios
    matter. Whole numbers could be either, and so need it.}
  \item{cluster}{For rows that depend on each other, such as those of one person: the name of a
    column, or a vector, with each row's cluster.}
  \item{columns, drop}{The only columns to use, and columns to leave out: names, positions, patterns
    such as \code{"check_*"}, or ranges such as \code{"q1:q9"}.}
  \item{threshold}{For ratings or counts: numbers from this up are 1. Name it for single columns,
    as in \code{c(3, age = 65)}.}
  \item{na}{More values that mean missing, such as 99. Name them for single columns, as in
    \code{list(99, mood = 8:9)}.}
  \item{missing}{\code{"use"} the known cells of incomplete rows (the default), or \code{"drop"}
    those rows.}
  \item{one, zero}{Labels that stand for 1 and for 0. Name them for single columns, as in
    \code{c(sex = "female")} or \code{list(vote = c("Aye", "Yea"))}.}
  \item{blank}{0 if \code{NA} means 0, as with check boxes.}
  \item{seed}{A whole number. By default it is drawn from \R's generator.}
  \item{threads}{At most this many. By default, all.}
  \item{layers}{The hidden units in each layer of a deep machine, in place of \code{hidden}.}
  \item{tune}{Whether to search for the hidden units, edges and penalty that predict best.}
  \item{budget}{Nominal CPU seconds for that search. The default follows the size of the table.}
  \item{validation}{Other rows of the same columns, on which to stop early or to tune. They have
    weights only if \code{weights} names a column.}
  \item{verbose}{Whether long work shows its progress. By default
    \code{options(boltzlab.progress)} decides, or else it does in an interactive session.}
  \item{init}{A model to go on from. The fit keeps its variables, codings, hidden units and edges.}
  \item{partial}{Whether to make only one pass over the rows, with no check, as for a batch of a
    stream.}
  \item{max_seconds}{Stop after so many seconds on the clock, and return the best model so far with
    a warning. After an interrupt, \code{boltz_interrupted()} gives that model.}
  \item{curve}{Whether to record the likelihood as the model learns.}
  \item{probabilities}{Whether values between 0 and 1 are probabilities: \code{"yes"}, \code{"no"},
    or \code{"auto"}, which takes them so for hidden units if most columns have them.}
  \item{object}{A model.}
  \item{...}{For \code{boltz_fit}, any other flag of the program's \code{fit} that is no file's
    name, with \code{_} for \code{-}. The methods ignore it.}
}
\section{Columns}{
  A column may be numeric, logical, character, a factor, or one of haven's labelled vectors, whose
  declared missing values are missing. It is read as the program reads a file. Of two numbers the
  larger is 1, and of two words the one that means yes. If their meaning does not decide, it warns
  and goes by the codes of a labelled column, the order of an ordered factor, or the alphabet.
  The order of a plain factor's levels does not matter, and nor do unused levels. Check
  \code{coding}, and overrule it with \code{one}. A threshold needs numbers, so pass a factor of
  ratings in words through \code{as.integer}.

  A column that names the rows, or is empty, is set aside with a note.
}
\value{
  A list of class \code{boltz_fit}. It holds no pointer, so it can be saved or sent to a worker.
  \item{weiadj, thresholds}{The symmetric matrix \eqn{w} and the vector \eqn{t}, with names.}
  \item{graph, intercepts}{The same two, under the names that bootnet looks for.}
  \item{edges}{A data frame of \code{a}, \code{b} and \code{weight}. After a bootstrap it has
    \code{low} and \code{high}, a 95\% interval, and \code{kept}, the share of resamples with the
    edge. If some variable's labels are not no and yes, \code{a_one} and \code{b_one} have those that
    stand for 1.}
  \item{hidden}{The hidden units' \code{weights} (a row for each variable), \code{thresholds} and
    \code{edges}.}
  \item{coding}{For each \code{variable}, its labels for \code{zero} and \code{one}, or its
    \code{threshold}.}
  \item{converged}{Whether the model's moments match the data's. The lasso's shrunken weights are
    not meant to.}
  \item{curve}{If it was asked for: the mean log-likelihood of the \code{training} and
    \code{validation} rows by \code{step}, and whether both are \code{exact}.}
  \item{check}{\code{"passed"}, \code{"failed"}, or \code{"unchecked"} if the check could not decide.}
  \item{notes}{A data frame of \code{code}, \code{warning} and \code{message}.}
  \item{communities}{Each variable's, if they were given.}
  \item{data}{As it was given. Set it to \code{NULL} before you share a model.}
  Other members are private. Queries use the model as it was fitted, whatever is assigned to
  \code{weiadj}. \code{coef} gives every parameter in one vector, with \code{a:b} for an edge.
}
\seealso{\code{\link{predict.boltz_fit}}, \code{\link{plot.boltz_fit}}, \link{boltzlab-package}}
\examples{
truth <- boltz_load(system.file("extdata", "symptoms.json", package = "boltzlab"))
symptoms <- simulate(truth, 1000, seed = 1)

model <- boltz_fit(symptoms)
summary(model)
round(model$weiadj, 2)
coef(model)

# The same edges, with intervals.
boltz_fit(symptoms, graph = model$edges, bootstrap = 100, seed = 1)$edges
}
