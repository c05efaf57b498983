// The parts of the report that show how verdicts move with the settings.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_ROBUSTNESS_SECTION_H_
#define BOLTZLAB_EXPERIMENTS_RUN_ROBUSTNESS_SECTION_H_

#include <span>
#include <vector>

#include "experiments/run/findings.h"

namespace boltzlab {

// Which settings were admissible, and a specification curve for each claim that depends on them.
Section RobustnessSection(std::span<const Judgement> claims);

// The grades under each combination that the user asked for. None if there was none.
std::vector<Block> VariationBlocks(const FinishedRun& run);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_ROBUSTNESS_SECTION_H_
