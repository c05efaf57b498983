#include "core/learn/moment_check.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/infer/budget.h"
#include "core/infer/exact/elimination.h"
#include "core/infer/weights.h"
#include "core/learn/clamped_sums.h"
#include "core/learn/completion.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/penalty.h"
#include "core/learn/state_sample.h"
#include "core/learn/weighted_chains.h"

namespace boltzlab {
namespace {

constexpr size_t kFewestCheckSamples = 8192;

// Eight for each row, or four if the rows are many.
size_t CheckSamplesFor(size_t rows) {
  return std::max({kFewestCheckSamples, std::min<size_t>(8 * rows, 1 << 17), 4 * rows});
}

double ShareBeyond(const BitMatrix& rows, const Samples& samples) {
  size_t least = rows.columns();
  size_t most = 0;
  for (size_t r = 0; r < rows.rows(); ++r) {
    least = std::min(least, rows.RowSum(r));
    most = std::max(most, rows.RowSum(r));
  }
  double beyond = 0;
  for (size_t r = 0; r < samples.rows.rows(); ++r) {
    const size_t sum = samples.rows.RowSum(r);
    if (sum < least || sum > most) beyond += samples.weights.empty() ? 1 : samples.weights[r];
  }
  return beyond / static_cast<double>(samples.rows.rows());
}

struct TrainingCheckOptions {
  // The chains get this share of the training's work, and the moments about half as much again.
  double work_share = 0.28;
  size_t work_for_sample = 24;  // Four times as much if edges join hidden units.
  size_t chains = 256;
  size_t fewest_sweeps = 128;  // With fewer for each chain, the check is not tried.
  size_t sweeps_between_newcomers = 8;
  // Shares of the sweeps: to anneal the fresh chains, and for each kind of chain to settle.
  double annealing_share = 0.12;
  double settling_share = 0.1;
  double noise_allowance = 1.5;  // A fit fails if it is beyond a limit by so many times the noise.
  size_t most_scouted_rows = 8192;
};

// So many states of the variables from chains that were annealed to the machine, and as many from
// chains that began as the `trained` ones.
std::array<Samples, 2> FreshAndTrainedSamples(const Context& context, const BitMatrix& rows,
                                              const BoltzmannMachine& machine,
                                              const BitMatrix& trained, size_t count, double sweeps,
                                              Rng rng, const TrainingCheckOptions& options) {
  Stage stage(context, "checking", 1 - options.annealing_share);
  SplitMachine model(context, machine);
  const auto states_of = [&](const BitMatrix& visible) {
    return model.SampledOf(WithHiddenStates(context, machine, visible, Rng(rng())));
  };
  const BitMatrix some = SpacedRows(rows, options.most_scouted_rows);
  const BitMatrix starts = states_of(some);
  std::vector<double> biases(machine.biases().begin(), machine.biases().end());
  std::ranges::copy(LogOdds({some}), biases.begin());
  WeightedChains chains(model, biases, starts, options.chains, rng.Fork("chains"));
  chains.Explore(context, machine);
  chains.AnnealTo(context, machine.parameters(), std::lround(options.annealing_share * sweeps));

  const size_t readings = DivideUp(count, options.chains);
  const double left = (1 - options.annealing_share) / 2 - options.settling_share;
  const auto rest = [&](double share) {
    const size_t all = std::max<size_t>(1, std::lround(share * sweeps));
    const size_t parts = DivideUp(all, options.sweeps_between_newcomers);
    for (size_t part = 0; part < parts; ++part) chains.Rest((all + part) / parts);
    stage.Advance(share);
  };
  const auto read = [&] {
    Samples samples{.rows = BitMatrix(0, machine.visible())};
    rest(options.settling_share);
    for (size_t reading = 0; reading < readings; ++reading) {
      rest(left / static_cast<double>(readings));
      samples.rows.Append(chains.states().FirstColumns(machine.visible()).view());
      for (const double share : chains.shares())
        samples.weights.push_back(share * static_cast<double>(options.chains));
    }
    return samples;
  };
  Samples fresh = read();
  const std::vector<double> alike(trained.rows(), 1 / static_cast<double>(trained.rows()));
  chains.Replace(states_of(Resample(trained, alike, options.chains, rng.Fork("trained"))));
  return {std::move(fresh), read()};
}

}  // namespace

MomentErrors CompareMoments(const BoltzmannMachine& machine, double l2, double rows,
                            std::span<const double> of_data, std::span<const double> of_model,
                            double hidden_threshold) {
  const auto count = static_cast<double>(of_data.size());
  MomentErrors errors{.limit = std::max(3.0, std::sqrt(2 * std::log(count)))};
  double squares = 0;
  for (uint32_t k = 0; k < of_data.size(); ++k) {
    const bool is_bias = k < machine.units();
    const Edge place = is_bias ? Edge{k, k} : machine.edges()[k - machine.units()];
    const double weight = is_bias ? 0 : machine.parameters()[k];
    double target = of_data[k] - l2 * weight;
    if (hidden_threshold > 0 && !is_bias && place.b >= machine.visible()) {
      // A weight that the threshold holds near 0 is pulled as hard as it takes, up to the limit.
      constexpr double kHeld = 0.05;
      const double pull = hidden_threshold * Spread(of_data[place.a], rows) *
                          Spread(of_data[place.b], rows) / (1 + std::abs(weight));
      target -= std::abs(weight) < kHeld ? std::clamp(target - of_model[k], -pull, pull)
                                         : std::copysign(pull, weight);
    }
    // What happened in no row is uncertain by one row.
    const double variance =
        std::max({of_data[k] * (1 - of_data[k]), target * (1 - target), 1 / rows});
    const double error = std::abs(of_model[k] - target) / std::sqrt(variance / rows);
    squares += Square(error);
    if (error <= errors.worst) continue;
    errors.worst = error;
    errors.place = place;
    errors.in_data = of_data[k];
    errors.in_model = of_model[k];
  }
  errors.rms = std::sqrt(squares / count);
  return errors;
}

MomentCheck CheckMoments(const Context& context, const Observations& data,
                         const BoltzmannMachine& machine, double l2, Rng rng, double effort,
                         Samples* drawn, double hidden_threshold) {
  const double rows = EffectiveRows(data);
  const size_t count = CheckSamplesFor(std::lround(rows));
  const std::optional<ClampedSums> clamped = ClampedSums::Plan(machine, data, 1);
  DataMoments completions(data);
  std::vector<double> of_data =
      completions.Estimate(context, machine, clamped ? 0 : count, rng.Fork("data"));
  if (clamped) clamped->Evaluate(context, machine.parameters(), of_data);

  const std::optional<JunctionTree> tree = JunctionTree::Plan(machine);
  InferOptions drawing{.known_rows = &completions.rows(), .effort = effort, .weighted = true};
  drawing.precision *= kPrecisionOfDraws;
  // The sampler need not search as hard for an order of elimination again.
  if (!tree && machine.hidden() == 0) drawing.passes = kPassesOfAFit;
  Samples samples = Sample(context, machine, tree && drawn == nullptr ? kFewestCheckSamples : count,
                           drawing, rng.Fork("model"));
  std::vector<double> of_model(of_data.size());
  if (tree) {
    tree->LogPartition(context, machine.parameters(), of_model);
  } else {
    of_model = StateSample(WithHiddenStates(context, machine, samples.rows, rng.Fork("hidden")),
                           machine.edges())
                   .Means(context, samples.weights);
  }
  const MomentCheck check{
      CompareMoments(machine, l2, rows, of_data, of_model, hidden_threshold), tree.has_value(),
      tree || samples.converged, ShareBeyond(completions.rows(), samples),
      FindMissedDependence(context, {completions.rows(), {}, data.weights, data.clusters},
                           {samples.rows, {}, samples.weights}, rng.Fork("missed"))};
  if (drawn != nullptr) *drawn = std::move(samples);
  return check;
}

MomentCheck CheckTraining(const Context& context, const Observations& data,
                          const BoltzmannMachine& machine, double l2, const TrainedChains& trained,
                          Rng rng) {
  if (ExactPlan::For(machine, kPassesOfAFit))
    return CheckMoments(context, data, machine, l2, rng, 1, nullptr, trained.hidden_threshold);
  const TrainingCheckOptions options;
  const double rows = EffectiveRows(data);
  const double sweeps =
      options.work_share * static_cast<double>(trained.work) / static_cast<double>(options.chains);
  const size_t count =
      std::min(CheckSamplesFor(std::lround(rows)),
               trained.work / options.work_for_sample / (machine.HasHiddenEdges() ? 4 : 1));
  MomentCheck check{.exact = false, .reliable = false, .undecided = true};
  if (sweeps < static_cast<double>(options.fewest_sweeps)) return check;
  DataMoments completions(data);
  const std::vector<double> of_data =
      completions.Estimate(context, machine, count, rng.Fork("data"));
  auto [all, steered] =
      FreshAndTrainedSamples(context, completions.rows(), machine, trained.samples, count / 2,
                             sweeps, rng.Fork("model"), options);
  const auto moments_of = [&](const Samples& drawn) {
    return StateSample(WithHiddenStates(context, machine, drawn.rows, Rng(rng())), machine.edges())
        .Means(context, drawn.weights);
  };
  const std::vector<double> of_fresh = moments_of(all);
  std::vector<double> of_model = moments_of(steered);
  for (size_t k = 0; k < of_model.size(); ++k) of_model[k] = (of_model[k] + of_fresh[k]) / 2;
  // Half of the difference between the two kinds of chain shows the noise of their mean.
  const MomentErrors noise = CompareMoments(machine, 0, rows, of_model, of_fresh);
  const MomentErrors& errors = check.errors =
      CompareMoments(machine, l2, rows, of_data, of_model, trained.hidden_threshold);
  const bool far = errors.rms > 1 + options.noise_allowance * noise.rms ||
                   errors.worst > errors.limit + options.noise_allowance * noise.worst;
  check.reliable = far || (errors.small() && noise.small());
  check.undecided = !check.reliable;
  if (!check.fitted()) return check;
  all.rows.Append(steered.rows.view());
  all.weights.insert(all.weights.end(), steered.weights.begin(), steered.weights.end());
  check.beyond_row_sums = ShareBeyond(completions.rows(), all);
  check.missed =
      FindMissedDependence(context, {completions.rows(), {}, data.weights, data.clusters},
                           {all.rows, {}, all.weights}, rng.Fork("missed"));
  return check;
}

}  // namespace boltzlab
