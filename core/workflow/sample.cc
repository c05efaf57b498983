#include "core/workflow/sample.h"

#include <algorithm>
#include <optional>

#include "core/base/check.h"
#include "core/infer/queries/imputation.h"
#include "core/infer/queries/samples.h"
#include "core/io/read.h"

namespace boltzlab {
namespace {

SampleResult SampleInBlocks(const Context& context, size_t columns, size_t count,
                            const InferenceOptions& options,
                            const std::function<Samples(size_t, const InferOptions&, Rng)>& draw,
                            const std::function<void(const BitMatrix&)>& take) {
  const InferOptions infer = CheckedInferOptions(options);
  if (count > Limits().rows) {
    throw InputError("{} rows are asked for, and the limit is {}", count, Limits().rows);
  }
  constexpr size_t kCellsAtOnce = size_t{1} << 26;
  const size_t block = kCellsAtOnce / columns;
  std::optional<Stage> stage;  // A single block reports its own stages.
  if (count > block)
    stage.emplace(context, "sampling", static_cast<double>(DivideUp(count, block)));
  SampleResult result;
  double effective = 0;
  for (size_t done = 0; done < count; done += block) {
    const Samples samples =
        draw(std::min(block, count - done), infer, Rng(options.seed).Fork(done));
    result.exact = result.exact && samples.exact;
    result.converged = result.converged && samples.converged;
    result.method = samples.method;
    effective += samples.effective;
    take(samples.rows);
    if (stage) stage->Advance();
  }
  if (!result.converged) {
    result.diagnostics = {Warning("not-converged",
                                  "not converged: annealing reached its cap before its checks "
                                  "passed, so the model's modes may have the wrong shares")};
  } else if (!result.exact) {
    result.diagnostics = {
        Note("annealed", fmt::format("sampled by annealing, which converged; the rows are worth "
                                     "about {:.0f} independent ones",
                                     effective))};
  }
  return result;
}

}  // namespace

SampleResult SampleRows(const Context& context, const BoltzmannMachine& machine, size_t count,
                        const InferenceOptions& options,
                        const std::function<void(const BitMatrix&)>& take) {
  const auto draw = [&](size_t rows, const InferOptions& infer, Rng rng) {
    return Sample(context, machine, rows, infer, rng);
  };
  return SampleInBlocks(context, machine.visible(), count, options, draw, take);
}

SampleResult SampleRowsGiven(const Context& context, const BoltzmannMachine& machine,
                             const Observations& evidence, size_t count,
                             const InferenceOptions& options,
                             const std::function<void(const BitMatrix&)>& take) {
  Require(evidence.rows() == 1, "SampleRowsGiven: {} rows of evidence", evidence.rows());
  if (evidence.MissingIn(0) == machine.visible()) {
    return SampleRows(context, machine, count, options, take);
  }
  const Network network(machine);
  const auto draw = [&](size_t rows, const InferOptions& infer, Rng rng) {
    return SampleGiven(context, network, evidence, 0, rows, infer, rng);
  };
  return SampleInBlocks(context, machine.visible(), count, options, draw, take);
}

}  // namespace boltzlab
