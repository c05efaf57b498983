// Every edge, or none.
#include "core/learn/learner.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

Selection KeepAll(const Context& /*context*/, const Observations& data, const FitOptions& options,
                  Rng /*rng*/) {
  RequireMemoryToLearn(data.columns(), data.columns() * (data.columns() - 1) / 2, options);
  return {{data.columns(), 0, AllEdges(data.columns())}};
}

Selection KeepNone(const Context& /*context*/, const Observations& data,
                   const FitOptions& /*options*/, Rng /*rng*/) {
  return {{data.columns(), 0, {}}};
}

}  // namespace

Selector FullSelector() { return {.name = "full", .select = KeepAll}; }
Selector NoneSelector() { return {.name = "none", .select = KeepNone}; }

}  // namespace boltzlab
