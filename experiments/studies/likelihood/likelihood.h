// How well the tuned machines predict: the mean log-likelihood of test rows, on the benchmark sets
// of density estimation and on any others of the same form, against published figures.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_LIKELIHOOD_LIKELIHOOD_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_LIKELIHOOD_LIKELIHOOD_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "experiments/studies/study.h"

namespace boltzlab::likelihood {

Study MakeStudy();

struct KnownSet {
  std::string_view name;
  size_t variables = 0;  // Both 0 if there is no published figure.
  size_t test_rows = 0;
  std::optional<double> published;  // The best mean test log-likelihood that we could read.
  // False if that figure is of other rows, and so is shown but not counted.
  bool comparable = true;
};

// The Twenty Datasets, and MNIST.
std::span<const KnownSet> KnownSets();
// An unknown name has no published figure.
KnownSet SetNamed(std::string_view name);
// None for a table that has the name of a known set, and not its size.
std::optional<double> PublishedFor(std::string_view name, size_t test_rows, size_t variables);

// Of the chosen models, on the sets that have a comparable figure.
struct Standing {
  size_t sets = 0;
  size_t ahead = 0;  // By the least flattering estimate, RAISE included, and beyond rounding.
  size_t clearly_ahead = 0;  // And converged, and by more than two errors over the rows.
  size_t far_behind = 0;     // By more than 2%.
};

// Of rows of the table "likelihood".
Standing StandingOf(const Table& rows);

std::vector<Block> Headline(const Results& results);
Section ReportSection(const Results& results);

}  // namespace boltzlab::likelihood

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_LIKELIHOOD_LIKELIHOOD_H_
