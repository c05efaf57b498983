// What a person may ask of a score or a sample.
#ifndef BOLTZLAB_CORE_WORKFLOW_INFERENCE_OPTIONS_H_
#define BOLTZLAB_CORE_WORKFLOW_INFERENCE_OPTIONS_H_

#include <cstdint>
#include <vector>

#include "core/base/option.h"

namespace boltzlab {

struct InferenceOptions {
  uint64_t seed = 0;
};

// They point into `options`.
inline std::vector<Option> Declare(InferenceOptions& options) {
  return {{"seed", &options.seed, "Of every random draw"}};
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_INFERENCE_OPTIONS_H_
