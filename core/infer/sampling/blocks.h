// Groups of units that change mode nearly independently of each other. Twenty blocks with two modes
// each make a million modes, which no search could list; a start that is a product over the blocks
// covers them all.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_BLOCKS_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_BLOCKS_H_

#include <span>
#include <vector>

#include "core/infer/sampling/modes.h"
#include "core/model/compiled_model.h"

namespace boltzlab {

// Every unit is in one.
std::vector<Units> FindBlocks(const CompiledModel& model, std::span<const Mode> modes,
                              const AnnealingOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_BLOCKS_H_
