#include "core/select/selector.h"

#include "core/base/registry.h"

namespace boltzlab {

std::span<const Selector> Selectors() {
  static const std::vector<Selector> table = {
      BOLTZLAB_ROW(Selector, FullSelector),     BOLTZLAB_ROW(Selector, NoneSelector),
      BOLTZLAB_ROW(Selector, CifHtestSelector), BOLTZLAB_ROW(Selector, CifCvSelector),
      BOLTZLAB_ROW(Selector, RandCvSelector),   BOLTZLAB_ROW(Selector, CifConditionalSelector),
      BOLTZLAB_ROW(Selector, L1EbicSelector),   BOLTZLAB_ROW(Selector, ChowLiuSelector),
      BOLTZLAB_ROW(Selector, AutoSelector),
  };
  return table;
}

namespace {

Selection KeepGivenEdges(const Context& /*context*/, const Observations& data,
                         const FitOptions& options, Rng /*rng*/) {
  return {{data.columns(), 0, options.graph.value_or(std::vector<Edge>())}};
}

}  // namespace

bool NamesSelector(const FitOptions& options) {
  return !options.select.empty() && options.select != "auto";
}

const Selector& SelectorFor(const FitOptions& options) {
  static const Selector given{.name = "given", .select = KeepGivenEdges};
  if (options.graph) return given;
  if (NamesSelector(options)) return RowNamed(Selectors(), options.select);
  if (!options.layers.empty()) return RowNamed(Selectors(), "full");
  if (options.hidden > 0 && !options.density) return RowNamed(Selectors(), "none");
  const FitOptions usual;
  const bool asks_for_lasso =
      options.refit || options.gamma != usual.gamma || options.rule != usual.rule;
  return RowNamed(Selectors(), options.select.empty() && asks_for_lasso ? "l1-ebic" : "auto");
}

bool KeepsSelectorEstimates(const FitOptions& options) {
  return NamesSelector(options) && SelectorFor(options).estimates && !options.refit &&
         options.hidden.value_or(0) == 0 && options.layers.empty() && options.learner == "auto" &&
         !options.l2 && !options.validation;
}

}  // namespace boltzlab
