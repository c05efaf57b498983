// CIF-CV and Rand-CV: the edges are put in an order, and held-out rows say how many to keep.
#include <algorithm>

#include "core/base/check.h"
#include "core/data/folds.h"
#include "core/infer/budget.h"
#include "core/infer/likelihood.h"
#include "core/infer/sampling.h"
#include "core/learn/learner.h"
#include "core/select/confidence.h"
#include "core/select/cross_validation.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

// The likelihood where that is cheap, and otherwise the pseudo-likelihood.
double HeldOutTotal(const Context& context, const BoltzmannMachine& machine,
                    const Observations& rows, Rng rng) {
  constexpr double kModelsScored = 32;
  if (Affordable(StatesOf(machine.visible()), kModelsScored)) {
    return LogLikelihood(context, machine, rows, {}, rng).mean * static_cast<double>(rows.rows());
  }
  BitMatrix filled = rows.values;
  Impute(context, machine, rows, rng, filled);
  return LogPseudoLikelihood(machine, rows, filled);
}

template <EdgeOrder kOrder>
Selection KeepBestPrefix(const Context& context, const Observations& data,
                         const FitOptions& options, Rng rng) {
  if (data.rows() < 2) throw InputError("cross-validation needs at least 2 rows");
  const auto order_on = [&](const Observations& rows) {
    return kOrder == EdgeOrder::kRandom ? RandomEdgeOrder(data.columns(), rng.Fork("order"))
                                        : Ranking(ScoreEdges(PairTables(context, rows))).edges();
  };
  std::vector<Edge> edges = order_on(data);
  const FitOptions quick =
      WithQuickLearner(options, BoltzmannMachine::Layered(data.columns(), options.hidden, edges));
  const std::vector<size_t> sizes = CandidateSizes(edges.size(), options.candidates);
  std::vector<std::vector<double>> scores(std::min<size_t>(options.folds, data.rows()),
                                          std::vector<double>(sizes.size()));
  Stage stage(context, "cross-validating", static_cast<double>(scores.size() * sizes.size()));
  for (size_t f = 0; f < scores.size(); ++f) {
    const ObservedFold fold = HoldOut(data, f, scores.size(), rng.Fork("folds"));
    const std::vector<Edge> order = order_on(fold.training);
    context.ForEach(sizes.size(), [&](size_t i) {
      const Learned fit =
          Learn(context, fold.training, std::span(order).first(sizes[i]), quick, rng.Fork(f));
      scores[f][i] = HeldOutTotal(context, fit.machine, fold.held_out, rng.Fork(f));
      stage.Advance();
    });
  }
  edges.resize(sizes[BestCandidate(scores)]);
  return {{data.columns(), 0, edges}};
}

}  // namespace

Selector CifCvSelector() {
  return {.name = "cif-cv",
          .options = {"folds", "candidates"},
          .select = KeepBestPrefix<EdgeOrder::kConfidence>};
}

Selector RandCvSelector() {
  return {.name = "rand-cv",
          .options = {"folds", "candidates"},
          .select = KeepBestPrefix<EdgeOrder::kRandom>};
}

}  // namespace boltzlab
