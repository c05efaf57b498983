// Rows drawn from a model.
#ifndef BOLTZLAB_CORE_WORKFLOW_SAMPLE_H_
#define BOLTZLAB_CORE_WORKFLOW_SAMPLE_H_

#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>

#include "core/base/diagnostic.h"
#include "core/data/bit_matrix.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"
#include "core/workflow/inference_options.h"

namespace boltzlab {

struct SamplingOptions {
  double temperature = 1;
  // If set, each row is the end of a plain Gibbs chain, and is neither exact nor converged.
  std::optional<uint64_t> sweeps;
  const Observations* start = nullptr;  // The chains take its rows in turn, or else random ones.
  bool with_hidden = false;             // Whether the rows go on with the hidden units.
};

inline Option TemperatureOption(double& temperature) {
  return {"temperature",
          &temperature,
          "A state has the weight exp(-energy / this)",
          {0, HUGE_VAL, true}};
}

struct SampleResult {
  InferMethod method = InferMethod::kEnumeration;
  bool exact = true;
  bool converged = true;
  Diagnostics diagnostics;
};

// Draws rows given the known cells of the one row of `evidence`. It hands them to `take` a block at
// a time, so that memory does not grow with `count`.
SampleResult SampleRows(const Context& context, const BoltzmannMachine& machine,
                        const Observations& evidence, size_t count, const InferenceOptions& options,
                        const std::function<void(const BitMatrix&)>& take,
                        const SamplingOptions& sampling = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_SAMPLE_H_
