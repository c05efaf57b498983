// Figs. 7 to 9 of Zhao et al.: the sweep for an RBM with edges among its visible units, on two
// schedules of CD and by exact likelihood.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_VRBM_VRBM_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_VRBM_VRBM_H_

#include <vector>

#include "experiments/studies/sweep/hypothesis.h"

namespace boltzlab::vrbm {

Study MakeStudy();

std::vector<sweep::Hypothesis> Hypotheses();
std::vector<Claim> Claims(const Results& results);
Section ReportSection(const Results& results);

}  // namespace boltzlab::vrbm

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_VRBM_VRBM_H_
