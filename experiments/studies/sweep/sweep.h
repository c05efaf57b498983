// Figs. 4, 5 and 7 to 9 of Zhao et al.: density estimation on random targets over a range of sample
// sizes, by each way of selecting edges. `vbm` and `vrbm` are this one sweep with two settings.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_SWEEP_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_SWEEP_H_

#include <string>
#include <vector>

#include "experiments/claims/analysis.h"
#include "experiments/studies/experiment.h"

namespace boltzlab {

Experiment VbmExperiment();
Experiment VrbmExperiment();

// The rows of one learner at one number of variables.
struct Arm {
  std::string label;
  Table methods;
  Table curves;
  Table targets;

  // kl_true of method `a` less that of `b`, at one sample size.
  Draws Gap(const MethodStyle& a, const MethodStyle& b, double samples) const;
};

// Of the experiment `name`: CD-1 first, and the longest schedule first.
std::vector<Arm> ArmsOf(const Results& results, const std::string& name, size_t variables);
// At the number of variables that the settings name first.
std::vector<Arm> MainArms(const Results& results, const std::string& name);
// The exact learner of `vbm` at its other numbers of variables.
std::vector<Arm> OtherSizes(const Results& results);

std::vector<Claim> VbmClaims(const Results& results);
std::vector<Claim> VrbmClaims(const Results& results);
std::vector<Block> SweepHeadline(const Results& results, const std::string& name);
Section VbmSection(const Results& results);
Section VrbmSection(const Results& results);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_SWEEP_H_
