// Whether annealing means what it says. Models whose ln Z is known are forced through it, and its
// errors, verdicts and samples are held against the truth.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_CALIBRATION_CALIBRATION_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_CALIBRATION_CALIBRATION_H_

#include <cstddef>
#include <vector>

#include "experiments/studies/study.h"

namespace boltzlab::calibration {

Study MakeStudy();

struct Tally {
  size_t models = 0;
  size_t converged = 0;
  // Of all, converged or not:
  size_t covered = 0;  // Within 2 stated errors.
  size_t wrong = 0;    // More than 4 stated errors plus 0.05 nats off.
  // Of those that converged:
  double worst = 0;          // In nats.
  size_t wrong_samples = 0;  // With a column's mean more than 5 standard errors off.
};

// Of rows of the table "calibration".
Tally TallyOf(const Table& rows);

std::vector<Block> Headline(const Results& results);
Section ReportSection(const Results& results);

}  // namespace boltzlab::calibration

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_CALIBRATION_CALIBRATION_H_
