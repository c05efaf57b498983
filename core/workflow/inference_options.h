// What a person may ask of a score or a sample.
#ifndef BOLTZLAB_CORE_WORKFLOW_INFERENCE_OPTIONS_H_
#define BOLTZLAB_CORE_WORKFLOW_INFERENCE_OPTIONS_H_

#include <cstdint>
#include <vector>

#include "core/base/option.h"
#include "core/infer/method.h"

namespace boltzlab {

struct InferenceOptions {
  uint64_t seed = 0;
  double precision = InferOptions().precision;
  size_t most_sweeps = 0;  // As in InferOptions. It is no flag, and only a score reads it.
};

// They point into `options`.
inline std::vector<Option> Declare(InferenceOptions& options) {
  return {{"seed", &options.seed, "Of every random draw"},
          {"precision",
           &options.precision,
           "The standard error of ln Z, in nats, at which annealing may stop",
           {1e-6, 100}}};
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_INFERENCE_OPTIONS_H_
