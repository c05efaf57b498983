#include "core/workflow/sample.h"

#include <algorithm>

#include "core/base/check.h"
#include "core/infer/sampling.h"
#include "core/io/read.h"

namespace boltzlab {

SampleResult SampleRows(const Context& context, const BoltzmannMachine& machine, size_t count,
                        InferenceOptions options,
                        const std::function<void(const BitMatrix&)>& take) {
  CheckValues(Declare(options));
  if (count > Limits().rows) {
    throw InputError("{} rows are asked for, and the limit is {}", count, Limits().rows);
  }
  constexpr size_t kCellsAtOnce = size_t{1} << 26;
  const size_t block = kCellsAtOnce / machine.visible();
  SampleResult result;
  for (size_t done = 0; done < count; done += block) {
    context.CheckInterrupt();
    const Samples samples =
        Sample(context, machine, std::min(block, count - done), {}, Rng(options.seed).Fork(done));
    result.exact = result.exact && samples.exact;
    result.converged = result.converged && samples.converged;
    take(samples.rows);
  }
  if (!result.converged) {
    result.diagnostics = {
        Warning("not-converged",
                "the annealed runs disagree: the model's modes may have the wrong shares")};
  } else if (!result.exact) {
    result.diagnostics = {Note("annealed", "sampled by population annealing")};
  }
  return result;
}

}  // namespace boltzlab
