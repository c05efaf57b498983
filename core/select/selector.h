// The table of selectors: the ways to choose the edges among the variables. Each is one file in
// methods/ and one line in selector.cc. Help, validation and tests walk the table.
#ifndef BOLTZLAB_CORE_SELECT_SELECTOR_H_
#define BOLTZLAB_CORE_SELECT_SELECTOR_H_

#include <span>
#include <string_view>
#include <vector>

#include "core/base/fit_summary.h"
#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/fit_options.h"
#include "core/model/machine.h"

namespace boltzlab {

struct Selection {
  BoltzmannMachine machine;  // With the chosen edges, and no hidden units.
  StopReason reason = StopReason::kConverged;
};

struct Selector {
  std::string_view name;
  std::vector<std::string_view> options;  // Those that it reads.
  bool estimates = false;                 // Whether its machine has parameters worth keeping.
  // No column of the data is constant, cells may be missing, and rows may have weights.
  Selection (*select)(const Context& context, const Observations& data, const FitOptions& options,
                      Rng rng) = nullptr;
};

std::span<const Selector> Selectors();

// Whether the options name one, other than "auto".
bool NamesSelector(const FitOptions& options);

// The one that the options name. By default it is "auto", or "l1-ebic" if an option of that one is
// given; "none" if there are hidden units; and "full" between layers. If the options have a graph
// it is "given", which keeps that graph and is in no table.
const Selector& SelectorFor(const FitOptions& options);

// Whether the selector's own estimates are the model, so that no learner runs.
bool KeepsSelectorEstimates(const FitOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_SELECTOR_H_
