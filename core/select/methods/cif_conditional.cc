#include "core/select/conditional.h"
#include "core/select/duplicates.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

Selection KeepConditionallySignificant(const Context& context, const Observations& data,
                                       const FitOptions& options, Rng /*rng*/) {
  StopReason reason = StopReason::kConverged;
  const auto test = [&](const Observations& part) {
    const ConditionalSummary summary =
        SelectByConditionalCif(context, part, {.alpha = options.alpha});
    if (summary.reason != StopReason::kConverged) reason = summary.reason;
    return BoltzmannMachine(part.columns(), 0, summary.edges);
  };
  const std::vector<Edge> edges = SelectForRefit(context, data, test);
  return {{data.columns(), 0, edges}, reason};
}

}  // namespace

Selector CifConditionalSelector() {
  return {.name = "cif-conditional", .options = {"alpha"}, .select = KeepConditionallySignificant};
}

}  // namespace boltzlab
