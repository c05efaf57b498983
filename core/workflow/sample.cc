#include "core/workflow/sample.h"

#include <algorithm>
#include <optional>

#include "core/base/check.h"
#include "core/infer/queries/chains.h"
#include "core/infer/queries/rows.h"
#include "core/infer/queries/thermodynamics.h"
#include "core/io/read.h"

namespace boltzlab {
namespace {

// The states of all units in which chains `first`, `first` + 1, ... end. Known cells never change.
BitMatrix ChainEnds(const Context& context, const CompiledModel& model,
                    const Observations& evidence, const SamplingOptions& sampling, size_t first,
                    size_t count, Rng rng) {
  const std::span<const uint64_t> known = evidence.values.view().row(0);
  const Units free = UnknownIn(model, evidence, 0);
  BitMatrix start;
  if (sampling.start != nullptr) {
    std::vector<size_t> rows(count);
    for (size_t& row : rows) row = first++ % sampling.start->rows();
    start = sampling.start->values.Rows(rows);
    start.KeepColumns(
        std::vector<size_t>(free.begin(), std::ranges::lower_bound(free, model.visible())));
  }
  const BitMatrix ends = RunChains(context, model.MachineOn(free, model.Fields(known)), start,
                                   count, sampling.sweeps.value_or(0), rng);
  BitMatrix states(count, model.units());
  for (size_t r = 0; r < count; ++r) {
    std::ranges::copy(known, states.mutable_view().row(r).begin());
    ForEachOne(ends.view().row(r), [&](size_t k) { states.Set(r, free[k], true); });
  }
  return states;
}

}  // namespace

SampleResult SampleRows(const Context& context, const BoltzmannMachine& machine,
                        const Observations& evidence, size_t count, const InferenceOptions& options,
                        const std::function<void(const BitMatrix&)>& take,
                        const SamplingOptions& sampling) {
  const size_t columns = machine.visible();
  const size_t width = sampling.with_hidden ? machine.units() : columns;
  Require(evidence.rows() == 1 && evidence.columns() == columns,
          "SampleRows: the evidence is not one row of {} cells", columns);
  InferOptions infer = CheckedInferOptions(options);
  infer.refuse_large = evidence.MissingIn(0) < columns;
  if (count > Limits().rows) {
    throw InputError("{} rows are asked for, and the limit is {}", count, Limits().rows);
  }
  if (sampling.start != nullptr && !(sampling.sweeps && sampling.start->complete())) {
    throw InputError(
        {.code = "bad-option",
         .option = "start",
         .message = sampling.sweeps ? "cannot have missing cells" : "is for plain chains",
         .remedies = {sampling.sweeps ? Remedy{"missing", "drop"} : Remedy{"sweeps", "100"}}});
  }
  const CompiledModel model(AtTemperature(machine, sampling.temperature));
  std::optional<ConditionedModel> given;  // Plain chains need no plan.
  if (!sampling.sweeps || evidence.complete())
    given.emplace(model, UnknownIn(model, evidence, 0), infer)
        .Condition(evidence.values.view().row(0));
  constexpr size_t kCellsAtOnce = size_t{1} << 26;
  const size_t block = kCellsAtOnce / columns;
  SampleResult result;
  double effective = 0;
  for (size_t done = 0; done < count; done += block) {
    const size_t rows = std::min(block, count - done);
    const WorkAhead blocks(context,
                           static_cast<double>(count - done) / static_cast<double>(rows) - 1);
    const Rng rng = Rng(options.seed).Fork(done);
    const Samples samples =
        given ? given->Sample(context, rows, width, rng)
              : Samples{.rows = ChainEnds(context, model, evidence, sampling, done, rows, rng)
                                    .FirstColumns(width),
                        .exact = false,
                        .converged = false};
    result.exact = result.exact && samples.exact;
    result.converged = result.converged && samples.converged;
    result.method = samples.method;
    effective += samples.effective;
    take(samples.rows);
  }
  if (!given) {
    result.diagnostics = {Note("plain-chains",
                               "each row is the end of a plain Gibbs chain. Nothing checks that "
                               "the chains have forgotten their start")};
  } else if (!result.converged) {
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
