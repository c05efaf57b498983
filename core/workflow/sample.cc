#include "core/workflow/sample.h"

#include <algorithm>
#include <optional>

#include "core/base/check.h"
#include "core/infer/queries/rows.h"
#include "core/io/read.h"

namespace boltzlab {

SampleResult SampleRows(const Context& context, const BoltzmannMachine& machine,
                        const Observations& evidence, size_t count, const InferenceOptions& options,
                        const std::function<void(const BitMatrix&)>& take) {
  const size_t columns = machine.visible();
  Require(evidence.rows() == 1 && evidence.columns() == columns,
          "SampleRows: the evidence is not one row of {} cells", columns);
  InferOptions infer = CheckedInferOptions(options);
  infer.refuse_large = evidence.MissingIn(0) < columns;
  if (count > Limits().rows) {
    throw InputError("{} rows are asked for, and the limit is {}", count, Limits().rows);
  }
  const CompiledModel model(machine);
  ConditionedModel given(model, UnknownIn(model, evidence, 0), infer);
  given.Condition(evidence.values.view().row(0));
  constexpr size_t kCellsAtOnce = size_t{1} << 26;
  const size_t block = kCellsAtOnce / columns;
  std::optional<Stage> stage;  // A single block reports its own stages.
  if (count > block)
    stage.emplace(context, "sampling", static_cast<double>(DivideUp(count, block)));
  SampleResult result;
  double effective = 0;
  for (size_t done = 0; done < count; done += block) {
    const Samples samples =
        given.Sample(context, std::min(block, count - done), columns, Rng(options.seed).Fork(done));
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

}  // namespace boltzlab
