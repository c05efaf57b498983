#include "core/analyze/debiased_weights.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/data/clusters.h"
#include "core/data/row_weights.h"
#include "core/geometry/matrix.h"
#include "core/io/value.h"
#include "core/kernels/memory.h"
#include "core/kernels/products.h"
#include "core/learn/completion.h"
#include "core/learn/learner.h"

namespace boltzlab {
namespace {

constexpr double kPriorPrecision = 1 / Square(kWeightPriorSd);
// A variable is regressed on its neighbours, and on others up to this many in all.
constexpr size_t kMostInputs = 30;
// The prior variance of what the inputs' steps add to a field, as in the fit's default penalty.
constexpr double kFieldStepVariance = 32;
constexpr size_t kColumnsAtOnce = 64;  // Whose influences are held in memory.

// The neighbours of `target`, and then those with the strongest paths of two edges to it.
std::vector<size_t> InputsOf(size_t target, std::span<const double> weights, size_t n,
                             size_t most) {
  std::vector<double> nearness(n);
  size_t neighbours = 0;
  for (size_t k = 0; k < n; ++k) {
    const double weight = weights[target * n + k];
    if (weight == 0) continue;
    ++neighbours;
    nearness[k] = HUGE_VAL;
    for (size_t j = 0; j < n; ++j) nearness[j] += std::abs(weight * weights[k * n + j]);
  }
  std::vector<size_t> inputs(n);
  std::iota(inputs.begin(), inputs.end(), 0);
  std::erase(inputs, target);
  std::ranges::stable_sort(inputs, std::greater(), [&](size_t j) { return nearness[j]; });
  inputs.resize(std::min(inputs.size(), std::max(neighbours, most)));
  return inputs;
}

struct DebiasedWeight {
  double value = 0;
  double variance = 0;             // As the model has it, for independent rows.
  std::vector<double> influences;  // Of each row on the value.
};

// The machine's regression of one variable, over the rows that have it.
class NodeRegression {
 public:
  // `filled` is `data` with its missing cells drawn, and `weights` are the target's.
  NodeRegression(const Observations& data, const BitMatrix& filled,
                 std::span<const double> row_weights, size_t target, double bias,
                 std::span<const double> weights, std::vector<size_t> inputs)
      : data_(data),
        filled_(filled),
        weights_(weights),
        inputs_(std::move(inputs)),
        ridge_(
            std::max(kPriorPrecision, static_cast<double>(inputs_.size()) / kFieldStepVariance)) {
    SquareMatrix fisher(inputs_.size() + 1);
    for (size_t k = 0; k < inputs_.size(); ++k) fisher(k, k) = ridge_;
    fisher(inputs_.size(), inputs_.size()) = kLeastCurvature;
    for (size_t r = 0; r < data.rows(); ++r) {
      if (data.IsMissing(r, target)) continue;
      Row row{.index = r, .weight = row_weights[r], .on = filled.Get(r, target), .field = bias};
      for (uint32_t k = 0; k < inputs_.size(); ++k) {
        if (!filled.Get(r, inputs_[k])) continue;
        row.inputs.push_back(k);
        row.field += weights[inputs_[k]];
      }
      row.inputs.push_back(inputs_.size());
      row.p = Sigmoid(row.field);
      for (const uint32_t k : row.inputs) {
        for (const uint32_t l : row.inputs) fisher(k, l) += row.curvature();
      }
      rows_.push_back(std::move(row));
    }
    covariance_ = Inverse(fisher);
  }

  // Only the part of a column that the other inputs do not explain can tell of its weight. Newton's
  // method runs along that part, under the usual weak prior. One step is enough but for rare cells.
  DebiasedWeight Estimate(size_t column) const {
    constexpr size_t kMostSteps = 12;
    constexpr double kLongestStep = 1;
    constexpr double kLinearStep = 0.3;  // Over which the curvature hardly changes.
    const std::vector<double> slopes = Explain(column);
    std::vector<std::pair<const Row*, double>> rests;
    for (const Row& row : rows_) {
      if (data_.IsMissing(row.index, column)) continue;
      double rest = filled_.Get(row.index, column) ? 1 : 0;
      for (const uint32_t k : row.inputs) rest -= slopes[k];
      rests.emplace_back(&row, rest);
    }
    double held_back = 0;  // What the other inputs would explain too, but for their ridge.
    for (size_t k = 0; k < inputs_.size(); ++k) held_back += ridge_ * Square(slopes[k]);
    DebiasedWeight found{weights_[column], 0, std::vector<double>(data_.rows())};
    for (size_t steps = 1;; ++steps) {
      const double shift = found.value - weights_[column];
      double score = -kPriorPrecision * found.value - held_back * shift;
      double information = kPriorPrecision + held_back;
      double variance = information;
      for (const auto& [row, rest] : rests) {
        const double p = steps == 1 ? row->p : Sigmoid(row->field + shift * rest);
        score += found.influences[row->index] = row->weight * ((row->on ? 1 : 0) - p) * rest;
        information += row->weight * p * (1 - p) * Square(rest);
        variance += Square(row->weight * rest) * p * (1 - p);
      }
      const double step = score / information;
      found.value += std::clamp(step, -kLongestStep, kLongestStep);
      if (std::abs(step) > kLinearStep && steps < kMostSteps) continue;
      found.variance = variance / Square(information);
      for (double& influence : found.influences) influence /= information;
      return found;
    }
  }

 private:
  static constexpr double kLeastCurvature = 1e-6;  // Of the intercept, which has no prior.

  struct Row {
    size_t index = 0;
    double weight = 0;
    bool on = false;
    double field = 0;
    double p = 0;
    std::vector<uint32_t> inputs;  // The places of those that are 1. The intercept is the last.

    double curvature() const { return weight * p * (1 - p); }
  };

  // The ridge regression of a column on the inputs other than itself.
  std::vector<double> Explain(size_t column) const {
    std::vector<double> slopes(covariance_.size());
    const size_t own = std::ranges::find(inputs_, column) - inputs_.begin();
    if (own < inputs_.size()) {
      for (size_t k = 0; k < slopes.size(); ++k)
        slopes[k] = k == own ? 0 : -covariance_(own, k) / covariance_(own, own);
      return slopes;
    }
    std::vector<double> products(slopes.size());
    for (const Row& row : rows_) {
      if (!filled_.Get(row.index, column)) continue;
      for (const uint32_t k : row.inputs) products[k] += row.curvature();
    }
    for (size_t k = 0; k < slopes.size(); ++k) {
      for (size_t l = 0; l < slopes.size(); ++l) slopes[k] += covariance_(k, l) * products[l];
    }
    return slopes;
  }

  const Observations& data_;
  const BitMatrix& filled_;
  std::span<const double> weights_;
  std::vector<size_t> inputs_;
  double ridge_;
  std::vector<Row> rows_;
  SquareMatrix covariance_;
};

// Resamples x clusters. Table t has the clusters that were drawn more than t times.
std::vector<BitMatrix> CountDraws(size_t clusters, size_t resamples, const Resampler& resample) {
  std::vector<BitMatrix> tables;
  for (size_t r = 0; r < resamples; ++r) {
    std::vector<size_t> counts(clusters);
    for (const size_t cluster : resample(r)) {
      if (counts[cluster] == tables.size()) tables.emplace_back(resamples, clusters);
      tables[counts[cluster]++].Set(r, cluster, true);
    }
  }
  return tables;
}

}  // namespace

DebiasedWeights::DebiasedWeights(const Context& context, const Observations& data,
                                 const BoltzmannMachine& machine, const FitOptions& options,
                                 const Resampler& resample, Rng rng)
    : resamples_(options.bootstrap) {
  const size_t n = machine.visible();
  const size_t pairs = n * (n - 1) / 2;
  const Clusters clusters(data);
  RequireMemory(static_cast<double>((pairs + clusters.size()) * resamples_ * sizeof(float)),
                "a bootstrap of " + Count(resamples_, "resample"),
                {{"bootstrap", "", "for fewer"}});
  values_.resize(pairs * resamples_);
  const std::vector<BitMatrix> drawn = CountDraws(clusters.size(), resamples_, resample);
  // Few clusters understate the spread, so it is scaled as a normal interval is to Student's.
  const double freedom = std::max(1.0, static_cast<double>(clusters.size()) - 1);
  const double scale = StudentCritical(0.05, freedom) / 1.96 * std::sqrt(1 + 1 / freedom);
  Completion completion(data);
  completion.Redraw(context, machine, rng.Fork("cells"));
  const std::vector<double> row_weights =
      data.weighted() ? EffectiveWeights(data.weights) : std::vector<double>(data.rows(), 1);
  const std::vector<double> weights = machine.WeightMatrix();
  std::mutex adding;
  Stage stage(context, "intervals", static_cast<double>(n * n));
  context.ForEach(n, [&](size_t i) {
    const NodeRegression regression(data, completion.rows(), row_weights, i, machine.biases()[i],
                                    std::span(weights).subspan(i * n, n),
                                    InputsOf(i, weights, n, options.graph ? 0 : kMostInputs));
    for (size_t first = 0; first < n; first += kColumnsAtOnce) {
      std::vector<DebiasedWeight> found(std::min(kColumnsAtOnce, n - first));
      Padded<float> influences(clusters.size(), found.size());
      for (size_t k = 0; k < found.size(); ++k, stage.Advance()) {
        if (first + k == i) continue;
        found[k] = regression.Estimate(first + k);
        const std::vector<double> of_rows = std::move(found[k].influences);
        for (size_t c = 0; c < clusters.size(); ++c) {
          double influence = 0;
          for (const size_t r : clusters.RowsOf(c)) influence += of_rows[r];
          influences[c][k] = static_cast<float>(scale * influence);
          found[k].value -= scale * influence;  // To that of a resample which draws nothing.
          found[k].variance -= Square(influence);
        }
      }
      Padded<float> moves(resamples_, found.size());
      for (const BitMatrix& table : drawn) AddInputs(context, table.view(), influences, moves);
      const std::lock_guard lock(adding);  // A sum of two does not depend on their order.
      for (size_t k = 0; k < found.size(); ++k) {
        const size_t j = first + k;
        const Edge pair{static_cast<uint32_t>(std::min(i, j)),
                        static_cast<uint32_t>(std::max(i, j))};
        // No resample can fill a cell of a pair's table that is empty. So where the resamples vary
        // less than the model says that the estimate does, normal noise makes up the rest.
        const double spread = std::sqrt(std::max(found[k].variance, 0.0));
        Rng noise = rng.Fork(pair.a).Fork(pair.b);
        for (size_t r = 0; j != i && r < resamples_; ++r) {
          values_[PlaceOf(pair) + r] +=
              static_cast<float>((found[k].value + moves[r][k] + spread * noise.Normal()) / 2);
        }
      }
    }
  });
}

}  // namespace boltzlab
