// Figs. 4 and 5 of Zhao et al.: the sweep for a fully visible machine, by CD and by exact
// likelihood.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_VBM_VBM_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_VBM_VBM_H_

#include <vector>

#include "experiments/studies/study.h"
#include "experiments/studies/sweep/hypothesis.h"

namespace boltzlab::vbm {

Study MakeStudy();

void AddInvariants(TableSchema& methods, TableSchema& curves);

// The exact learner at the other numbers of variables.
std::vector<sweep::Arm> OtherSizes(const Results& results);

std::vector<sweep::Hypothesis> Hypotheses();
// V7, with the test of its corrected statement.
std::vector<sweep::Hypothesis> OtherSizesHypotheses();
std::vector<Claim> Claims(const Results& results);
Section ReportSection(const Results& results);
Figure Emblem(const Results& results);

}  // namespace boltzlab::vbm

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_VBM_VBM_H_
