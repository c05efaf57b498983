#include "core/learn/moment_check.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/infer/budget.h"
#include "core/infer/exact/elimination.h"
#include "core/learn/clamped_sums.h"
#include "core/learn/completion.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/state_sample.h"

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

}  // namespace

MomentErrors CompareMoments(const BoltzmannMachine& machine, double l2, double rows,
                            std::span<const double> of_data, std::span<const double> of_model) {
  const auto count = static_cast<double>(of_data.size());
  MomentErrors errors{.limit = std::max(3.0, std::sqrt(2 * std::log(count)))};
  double squares = 0;
  for (uint32_t k = 0; k < of_data.size(); ++k) {
    const bool is_bias = k < machine.units();
    const double target = of_data[k] - (is_bias ? 0 : l2 * machine.parameters()[k]);
    // What happened in no row is uncertain by one row.
    const double variance =
        std::max({of_data[k] * (1 - of_data[k]), target * (1 - target), 1 / rows});
    const double error = std::abs(of_model[k] - target) / std::sqrt(variance / rows);
    squares += Square(error);
    if (error <= errors.worst) continue;
    errors.worst = error;
    errors.place = is_bias ? Edge{k, k} : machine.edges()[k - machine.units()];
    errors.in_data = of_data[k];
    errors.in_model = of_model[k];
  }
  errors.rms = std::sqrt(squares / count);
  return errors;
}

MomentCheck CheckMoments(const Context& context, const Observations& data,
                         const BoltzmannMachine& machine, double l2, Rng rng, double effort,
                         Samples* drawn) {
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
      CompareMoments(machine, l2, rows, of_data, of_model), tree.has_value(),
      tree || samples.converged, ShareBeyond(completions.rows(), samples),
      FindMissedDependence(context, {completions.rows(), {}, data.weights, data.clusters},
                           {samples.rows, {}, samples.weights}, rng.Fork("missed"))};
  if (drawn != nullptr) *drawn = std::move(samples);
  return check;
}

}  // namespace boltzlab
