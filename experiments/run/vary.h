// The variants that a user asks for with --vary.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_VARY_H_
#define BOLTZLAB_EXPERIMENTS_RUN_VARY_H_

#include <span>
#include <string>
#include <vector>

#include "experiments/harness/run_record.h"
#include "experiments/harness/settings.h"

namespace boltzlab {

// One for each combination. A variation is "KEY=V1,V2", where a value that is itself a list stands
// in brackets, and the key belongs to one of `studies`. Throws InputError.
std::vector<Variant> AskedVariants(std::span<const std::string> variations, Settings settings,
                                   std::span<const std::string> studies);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_VARY_H_
