// Runs `vbm`, `vrbm` and `newsgroups` again under the settings that the first paper leaves open. It
// has no tasks of its own: it lists variants, which the run plans with those studies' code.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_ROBUSTNESS_ROBUSTNESS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_ROBUSTNESS_ROBUSTNESS_H_

#include <array>
#include <span>
#include <string>
#include <vector>

#include "experiments/harness/run_record.h"
#include "experiments/studies/study.h"

namespace boltzlab::robustness {

Study MakeStudy();

inline constexpr std::array kVaried = {"vbm", "vrbm", "newsgroups"};

// For those of kVaried that are among `studies`.
std::vector<Variant> ListedVariants(const Settings& settings, std::span<const std::string> studies);

// Adds to `claims` the trials of `varied`, the claims under a listed variant. A setting that was
// tried already is left out. Sparse targets are not the paper's, and answer questions of ours.
void AddTrials(const Variant& variant, const std::vector<Claim>& varied,
               std::vector<Claim>& claims);

}  // namespace boltzlab::robustness

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_ROBUSTNESS_ROBUSTNESS_H_
