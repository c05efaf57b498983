#include "core/learn/one_hot.h"
#include "core/select/conditional.h"
#include "core/select/selector.h"
#include "core/select/twins.h"

namespace boltzlab {
namespace {

Selection KeepConditionallySignificant(const Context& context, const Observations& data,
                                       const FitOptions& options, Rng /*rng*/) {
  // An untested edge is added only beside a column that the others determine, where no test works.
  constexpr double kDetermined = 0.95;
  StopReason reason = StopReason::kConverged;
  const auto test = [&](const Observations& part) {
    const ConditionalSummary summary =
        SelectByConditionalCif(context, part, {.alpha = options.alpha});
    if (summary.reason != StopReason::kConverged) reason = summary.reason;
    return BoltzmannMachine(part.columns(), 0, summary.edges);
  };
  const std::vector<Edge> edges =
      WithOneHotEdges(data, SelectAmongTwins(context, data, kDetermined, test));
  return {{data.columns(), 0, edges}, reason};
}

}  // namespace

Selector CifConditionalSelector() {
  return {.name = "cif-conditional", .options = {"alpha"}, .select = KeepConditionallySignificant};
}

}  // namespace boltzlab
