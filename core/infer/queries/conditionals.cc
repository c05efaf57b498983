#include "core/infer/queries/conditionals.h"

#include <algorithm>
#include <mutex>

#include "core/base/check.h"
#include "core/infer/budget.h"
#include "core/infer/queries/rows.h"

namespace boltzlab {

Conditionals FindConditionals(const Context& context, const BoltzmannMachine& machine,
                              const Observations& data, std::span<const uint32_t> targets,
                              InferOptions options, Rng rng) {
  Require(!targets.empty() && std::ranges::max(targets) < machine.units(),
          "FindConditionals: the targets must be some of the {} units", machine.units());
  const size_t width = targets.size();
  Conditionals result{{}, data.rows(), width, std::vector<double>(data.rows() * width)};
  const RowGroups groups(data, !data.complete() || machine.HasHiddenEdges());
  std::once_flag has_errors;
  const auto answer = [&](size_t g, const ConditionedModel& given) {
    const RowConditionals found = given.Conditionals(context, rng.Fork(groups[g][0]));
    if (!found.exact)
      std::call_once(has_errors, [&] { result.errors.resize(result.values.size()); });
    for (const size_t r : groups[g]) {
      std::ranges::transform(found.chances, &result.values[r * width], &Quantity::value);
      if (!found.exact)
        std::ranges::transform(found.chances, &result.errors[r * width], &Quantity::error);
    }
    return RowVerdict{found.exact, found.converged};
  };
  options.passes = kRowPasses;
  options.refuse_large = true;
  static_cast<EstimatedRows&>(result) =
      AnswerRows(context, CompiledModel(machine), data, groups,
                 {"conditioning on rows", options, targets, answer});
  if (!result.exact()) result.largest_error = std::ranges::max(result.errors);
  return result;
}

}  // namespace boltzlab
