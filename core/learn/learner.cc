#include "core/learn/learner.h"

#include <algorithm>
#include <utility>

#include "core/base/registry.h"
#include "core/data/row_weights.h"
#include "core/infer/budget.h"
#include "core/kernels/memory.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/penalty.h"

namespace boltzlab {
namespace {

// `fresh`, with the parameters of `start`. An edge to a hidden unit that `start` lacks stays out.
BoltzmannMachine Continued(const BoltzmannMachine& fresh, const BoltzmannMachine& start) {
  std::vector<Edge> edges = fresh.edges();
  std::erase_if(edges, [&](Edge edge) {
    return edge.b >= start.visible() && edge.b < start.units() &&
           !std::ranges::binary_search(start.edges(), edge);
  });
  BoltzmannMachine machine = WithUnitsOf(fresh, fresh.visible(), edges);
  std::ranges::copy(start.biases(), machine.biases().begin());
  std::ranges::transform(edges, machine.weights().begin(), [&](Edge edge) {
    return (edge.b < start.units() ? start : fresh).Weight(edge.a, edge.b);
  });
  return machine;
}

}  // namespace

std::span<const Learner> Learners() {
  static const std::vector<Learner> table = {
      BOLTZLAB_ROW(Learner, MaximumLikelihoodLearner),
      BOLTZLAB_ROW(Learner, MonteCarloLearner),
      BOLTZLAB_ROW(Learner, CdLearner),
      BOLTZLAB_ROW(Learner, PersistentCdLearner),
      BOLTZLAB_ROW(Learner, CentredLearner),
      BOLTZLAB_ROW(Learner, PseudoLikelihoodLearner),
      BOLTZLAB_ROW(Learner, ProjectionLearner),
      BOLTZLAB_ROW(Learner, ProbabilityFlowLearner),
      BOLTZLAB_ROW(Learner, ScreeningLearner),
  };
  return table;
}

const Learner& LearnerFor(const FitOptions& options, const BoltzmannMachine& machine,
                          const Observations& data) {
  if (options.learner != "auto") return RowNamed(Learners(), options.learner);
  const bool deep = !options.layers.empty();
  if (options.rate) return RowNamed(Learners(), "pcd");
  if (options.validation) return RowNamed(Learners(), "cpcd");
  if (options.epochs) return RowNamed(Learners(), deep ? "cpcd" : "pcd");
  if (ExactFit(machine, data).affordable()) return RowNamed(Learners(), "ml");
  return RowNamed(Learners(), deep || machine.hidden() > 0 ? "cpcd" : "mcml");
}

void RequireMemoryToLearn(size_t variables, size_t edges, const FitOptions& options) {
  constexpr double kBytesForParameter = 400;  // Most of them are the history of L-BFGS.
  size_t all = edges + variables * options.hidden.value_or(0);
  for (size_t below = variables; const size_t units : options.layers)
    all += std::exchange(below, units) * units;
  std::vector<Remedy> remedies = {{"select", "", "for fewer edges"},
                                  {"columns", "", "for fewer variables"}};
  if (options.hidden > 0) remedies.push_back({"hidden", "", "for fewer hidden units"});
  if (!options.layers.empty()) remedies.push_back({"layers", "", "for fewer hidden units"});
  RequireMemory(kBytesForParameter * static_cast<double>(variables + all),
                fmt::format("a fit of {} edges", all), remedies);
}

void CheckObstacle(const Learner& learner, const BoltzmannMachine& machine,
                   const Observations& data) {
  const std::string obstacle = learner.obstacle != nullptr ? learner.obstacle(machine, data) : "";
  if (obstacle.empty()) return;
  throw InputError(Diagnostic{.code = "unsuitable-learner",
                              .option = "learner",
                              .message = fmt::format("{} {}", learner.name, obstacle),
                              .remedies = {{"learner", "auto"}}});
}

FitOptions WithQuickLearner(FitOptions options, const BoltzmannMachine& largest) {
  const bool open = options.learner == "auto" && !options.rate && !options.epochs;
  if (open && !Affordable(EnumerationCost(largest), kPassesOfAFit))
    options.learner = largest.hidden() > 0 ? "pcd" : "pl";
  return options;
}

BoltzmannMachine WithUnitsOf(const BoltzmannMachine& like, size_t variables,
                             std::span<const Edge> edges) {
  return like.layers().empty() ? BoltzmannMachine(variables, like.hidden(), edges)
                               : BoltzmannMachine::Deep(variables, like.layers(), edges);
}

BoltzmannMachine UntrainedFor(const FitOptions& options, const Observations& data,
                              std::span<const Edge> edges, Rng rng) {
  if (options.layers.empty())
    return UntrainedMachine(data, edges, options.hidden.value_or(0), 0, rng);
  const std::vector<size_t> layers(options.layers.begin(), options.layers.end());
  std::vector<Edge> all = BoltzmannMachine::Deep(data.columns(), layers).edges();
  all.insert(all.end(), edges.begin(), edges.end());
  BoltzmannMachine deep = BoltzmannMachine::Deep(data.columns(), layers, all);
  std::ranges::copy(LogOdds(data), deep.biases().begin());
  deep.RandomizeHiddenWeights(0.01, rng);
  return deep;
}

Learned Learn(const Context& context, const Observations& data, std::span<const Edge> edges,
              const FitOptions& options, Rng rng, const EdgeChooser& choose_layer_edges) {
  RequireMemoryToLearn(data.columns(), edges.size(), options);
  const std::vector<size_t> layers(options.layers.begin(), options.layers.end());
  Learned fit{UntrainedFor(options, data, edges, rng.Fork("start"))};
  const auto penalty = [&] { return options.l2 ? *options.l2 : DefaultPenalty(fit.machine, data); };
  if (options.start) {
    fit.machine = Continued(fit.machine, *options.start);
  } else if (!layers.empty()) {
    // If the edges are already known, a learner that cannot fit them refuses before any work.
    if (!choose_layer_edges)
      CheckObstacle(LearnerFor(options, fit.machine, data), fit.machine, data);
    try {
      fit.machine =
          Continued(fit.machine, Pretrain(context, data, layers, choose_layer_edges,
                                          DefaultTraining(data, penalty(), options.epochs),
                                          rng.Fork("pre-training")));
    } catch (const InterruptedFit& stop) {
      throw InterruptedFit({Continued(fit.machine, stop.so_far->machine)});
    }
  }
  fit.learner = &LearnerFor(options, fit.machine, data);
  CheckObstacle(*fit.learner, fit.machine, data);
  fit.l2 = penalty();
  if (fit.learner->name == "cpcd") {
    const size_t to_hidden =
        std::ranges::count_if(fit.machine.edges(), [&](Edge e) { return e.b >= data.columns(); });
    fit.hidden_threshold = options.hidden_threshold.value_or(
        options.l2 ? 0 : DefaultThreshold(to_hidden, EffectiveRows(data)));
    fit.edge_penalty = options.edge_penalty;
  }
  try {
    if (options.on_step) options.on_step(0, fit.machine, {});
    fit.summary =
        fit.learner->fit(context, {data, options, fit.l2, rng, fit.hidden_threshold}, fit.machine);
  } catch (const Interrupted&) {
    throw InterruptedFit(fit);
  }
  return fit;
}

}  // namespace boltzlab
