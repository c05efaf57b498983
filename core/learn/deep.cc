#include "core/learn/deep.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/data/row_weights.h"

namespace boltzlab {
namespace {

std::vector<double> SmoothedColumnMeans(const Observations& data) {
  std::vector<double> means;
  for (const ColumnWeights& column : WeighColumns(data))
    means.push_back(Sigmoid(column.log_odds()));
  return means;
}

// Small enough that the units start almost independent, and large enough that they soon differ.
void RandomizeConnection(Rng rng, LayerStack::Connection& connection) {
  Padded<float>& weights = connection.weights;
  const double sd = 0.5 / std::sqrt(static_cast<double>(weights.rows() + weights.columns()));
  for (size_t i = 0; i < weights.rows(); ++i) {
    for (size_t j = 0; j < weights.columns(); ++j)
      weights[i][j] = static_cast<float>(sd * rng.Normal());
  }
}

LayerStack FreshRbm(const Observations& data, size_t units, Rng rng) {
  BoltzmannMachine rbm = BoltzmannMachine::Deep(data.columns(), {units});
  std::ranges::transform(WeighColumns(data), rbm.biases().begin(), &ColumnWeights::log_odds);
  LayerStack stack = LayerStack::Of(rbm, SmoothedColumnMeans(data));
  RandomizeConnection(rng, stack.connections[0]);
  return stack;
}

Observations WithColumns(const Observations& data, const BitMatrix& more) {
  const size_t columns = data.columns() + more.columns();
  Observations both{BitMatrix(data.rows(), columns), BitMatrix(data.missing.rows(), columns),
                    data.weights};
  for (size_t r = 0; r < data.rows(); ++r) {
    std::ranges::copy(data.values.view().row(r), both.values.mutable_view().row(r).begin());
    ForEachOne(more.view().row(r), [&](size_t j) { both.values.Set(r, data.columns() + j, true); });
    if (data.complete()) continue;
    std::ranges::copy(data.missing.view().row(r), both.missing.mutable_view().row(r).begin());
  }
  return both;
}

// The layer that they share had a doubled input in each, and now gets both inputs once.
void PutOnTop(LayerStack rbm, LayerStack& stack) {
  LayerStack::Layer& shared = stack.layers.back();
  for (size_t j = 0; j < shared.size(); ++j)
    shared.bias[j] = std::midpoint(shared.bias[j], rbm.layers[0].bias[j]);
  shared.gain = 1;
  stack.layers.push_back(std::move(rbm.layers[1]));
  stack.connections.push_back(std::move(rbm.connections[0]));
}

}  // namespace

// Steps that are too long leave the chains behind, the sooner the more units vary.
double DeepRate(const Observations& data, std::span<const size_t> layers) {
  double variance = static_cast<double>(std::ranges::max(layers)) / 4;
  for (const double mean : SmoothedColumnMeans(data)) variance += mean * (1 - mean);
  return std::min(0.15, 0.4 / std::sqrt(variance));
}

DeepSchedule DeepScheduleFor(const Observations& data, const FitOptions& options, double l2) {
  constexpr size_t kSteps = 30'000;
  constexpr size_t kFewestEpochs = 10;
  const size_t in_epoch = DivideUp(data.rows(), std::min<size_t>(data.rows(), options.batch));
  const std::vector<size_t> layers(options.layers.begin(), options.layers.end());
  return {options.epochs ? *options.epochs * in_epoch : std::max(kSteps, kFewestEpochs * in_epoch),
          options.batch, options.rate.value_or(DeepRate(data, layers)), l2};
}

BoltzmannMachine Pretrain(const Context& context, const Observations& data,
                          std::span<const size_t> layers, const EdgeChooser& choose,
                          const DeepSchedule& schedule, Rng rng) {
  Require(!layers.empty(), "Pretrain: there are no layers");
  DeepSchedule brief = schedule;
  brief.steps = DivideUp(schedule.steps, 8);
  Stage stage(context, "pre-training", static_cast<double>(2 * brief.steps * layers.size()));
  LayerStack stack;
  Observations drawn;
  for (size_t l = 0; l < layers.size(); ++l) {
    const Observations& rows = l == 0 ? data : drawn;
    const Rng own = rng.Fork(l);
    LayerStack rbm = FreshRbm(rows, layers[l], own.Fork("start"));
    rbm.layers[0].gain = l > 0 ? 2 : 1;
    rbm.layers[1].gain = l + 1 < layers.size() ? 2 : 1;
    TrainStack(context, rows, brief, ChainStart::kFromRows, own.Fork("dense"), stage, rbm);
    if (choose) {
      const Observations states =
          WithColumns(rows, DrawTopLayer(context, rows, rbm, own.Fork("states")));
      rbm.connections[0].Keep(choose(context, rbm.Machine(), states, own.Fork("choice")));
    }
    TrainStack(context, rows, brief, ChainStart::kFromRows, own.Fork("chosen"), stage, rbm);
    drawn = {DrawTopLayer(context, rows, rbm, own.Fork("upwards")), {}, data.weights};
    if (l == 0) {
      stack = std::move(rbm);
    } else {
      PutOnTop(std::move(rbm), stack);
    }
  }
  return stack.Machine();
}

FitSummary TrainJointly(const Context& context, const Observations& data,
                        const DeepSchedule& schedule, Rng rng, BoltzmannMachine& machine) {
  constexpr double kLargestSane = 1e4;  // exp overflows long before this.
  LayerStack stack = LayerStack::Of(machine, SmoothedColumnMeans(data));
  Stage stage(context, "learning", static_cast<double>(schedule.steps));
  TrainStack(context, data, schedule, ChainStart::kPersistent, rng, stage, stack);
  BoltzmannMachine trained = stack.Machine();
  const auto sane = [](double value) { return std::abs(value) < kLargestSane; };
  if (!std::ranges::all_of(trained.parameters(), sane))
    return {StopReason::kDiverged, schedule.steps};
  machine = std::move(trained);
  return {StopReason::kScheduleFinished, schedule.steps};
}

BoltzmannMachine Deepen(const Context& context, const Observations& data,
                        const BoltzmannMachine& rbm, size_t units, double l2, double seconds,
                        Rng rng) {
  BoltzmannMachine lower = BoltzmannMachine::Deep(rbm.visible(), {rbm.hidden()}, rbm.edges());
  std::ranges::copy(rbm.parameters(), lower.parameters().begin());
  LayerStack stack = LayerStack::Of(lower, SmoothedColumnMeans(data));
  {
    // With no step, this only moves the offsets to the means, about which the new weights must act.
    Stage stage(context, "pre-training", 1);
    TrainStack(context, data, {}, ChainStart::kFromRows, rng.Fork("centre"), stage, stack);
  }
  stack.layers.push_back({std::vector<float>(units), std::vector(units, 0.5F)});
  stack.connections.push_back({Padded<float>(rbm.hidden(), units)});
  RandomizeConnection(rng.Fork("start"), stack.connections.back());
  BoltzmannMachine machine = stack.Machine();

  // Of a step, as measured with AVX2.
  const size_t by_means = rbm.hidden() * (units + (data.complete() ? 0 : rbm.visible()));
  const auto nanoseconds =
      static_cast<double>(30'000 + 500 * machine.units() + 3 * rbm.edges().size() + 26 * by_means);
  const DeepSchedule schedule{.steps = static_cast<size_t>(std::ceil(1e9 * seconds / nanoseconds)),
                              .rate = DeepRate(data, machine.layers()) / 2,
                              .l2 = l2};
  TrainJointly(context, data, schedule, rng.Fork("joint"), machine);
  return machine;
}

}  // namespace boltzlab
