// What a person may ask of any query about a model.
#ifndef BOLTZLAB_CORE_WORKFLOW_INFERENCE_OPTIONS_H_
#define BOLTZLAB_CORE_WORKFLOW_INFERENCE_OPTIONS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/option.h"
#include "core/infer/budget.h"
#include "core/infer/method.h"

namespace boltzlab {

struct InferenceOptions {
  uint64_t seed = 0;
  double precision = InferOptions().precision;
  size_t most_sweeps = 0;  // As in InferOptions. It is no flag.
  std::string method = "auto";
};

// They point into `options`.
inline std::vector<Option> Declare(InferenceOptions& options) {
  return {{"seed", &options.seed, "Of every random draw"},
          {"precision",
           &options.precision,
           "The standard error of ln Z, in nats, at which annealing may stop",
           {1e-6, 100}},
          {"method",
           &options.method,
           "Sum exactly or anneal; auto sums exactly what takes a few seconds at most",
           {},
           {"auto", "exact", "annealing"}}};
}

// For a query that is the whole job. Throws InputError if a value is not allowed.
inline InferOptions CheckedInferOptions(InferenceOptions options) {
  CheckValues(Declare(options));
  InferOptions infer{.precision = options.precision,
                     .most_sweeps = options.most_sweeps,
                     .passes = kWholeJobPasses};
  if (options.method == "exact") infer.method = MethodChoice::kExact;
  if (options.method == "annealing") infer.method = MethodChoice::kAnnealing;
  return infer;
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_INFERENCE_OPTIONS_H_
