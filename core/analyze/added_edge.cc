#include "core/analyze/added_edge.h"

#include <array>
#include <cmath>
#include <numeric>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/geometry/matrix.h"
#include "core/learn/completion.h"
#include "core/learn/learner.h"

namespace boltzlab {
namespace {

constexpr double kPriorPrecision = 1 / Square(kWeightPriorSd);

struct Step {
  double weight = 0;
  double error = 0;
};

// The machine's regression of one variable on its neighbours, over the rows that have the variable.
class NeighbourRegression {
 public:
  // `filled` is `data` with its missing cells drawn.
  NeighbourRegression(const Observations& data, const BitMatrix& filled,
                      std::span<const double> row_weights, const BoltzmannMachine& machine,
                      size_t target)
      : data_(data), filled_(filled) {
    std::vector<std::pair<size_t, double>> neighbours;
    for (size_t j = 0; j < machine.visible(); ++j) {
      if (const double weight = machine.Weight(target, j); weight != 0)
        neighbours.emplace_back(j, weight);
    }
    SquareMatrix fisher(neighbours.size() + 1);
    for (size_t i = 0; i < fisher.size(); ++i) fisher(i, i) = kPriorPrecision;
    for (size_t r = 0; r < data.rows(); ++r) {
      if (data.IsMissing(r, target)) continue;
      Row row{.index = r, .weight = row_weights[r], .inputs = {0}};
      double field = machine.biases()[target];
      for (uint32_t k = 0; k < neighbours.size(); ++k) {
        if (!filled.Get(r, neighbours[k].first)) continue;
        row.inputs.push_back(k + 1);
        field += neighbours[k].second;
      }
      const double p = Sigmoid(field);
      row.residual = row.weight * ((filled.Get(r, target) ? 1 : 0) - p);
      row.curvature = row.weight * p * (1 - p);
      for (const uint32_t i : row.inputs) {
        for (const uint32_t j : row.inputs) fisher(i, j) += row.curvature;
      }
      rows_.push_back(std::move(row));
    }
    covariance_ = Inverse(fisher);
  }

  // Only the part of the new input that the present ones do not explain can tell of its weight.
  Step Add(size_t input) const {
    const std::vector<double> slopes = Explain(input);
    double score = 0;
    double information = kPriorPrecision;
    double variance = kPriorPrecision;
    for (const Row& row : rows_) {
      if (data_.IsMissing(row.index, input)) continue;
      double rest = filled_.Get(row.index, input) ? 1 : 0;
      for (const uint32_t i : row.inputs) rest -= slopes[i];
      score += row.residual * rest;
      information += row.curvature * Square(rest);
      variance += row.weight * row.curvature * Square(rest);
    }
    return {score / information, std::sqrt(variance) / information};
  }

 private:
  struct Row {
    size_t index = 0;
    double weight = 0;
    double residual = 0;  // This and the next are multiplied by the weight.
    double curvature = 0;
    std::vector<uint32_t> inputs;  // Those that are 1; the intercept is the first.
  };

  // The least-squares slopes of a column on the present inputs.
  std::vector<double> Explain(size_t column) const {
    const size_t size = covariance_.size();
    std::vector<double> products(size);
    for (const Row& row : rows_) {
      if (!filled_.Get(row.index, column)) continue;
      for (const uint32_t i : row.inputs) products[i] += row.curvature;
    }
    std::vector<double> slopes(size);
    for (size_t i = 0; i < size; ++i) {
      for (size_t j = 0; j < size; ++j) slopes[i] += covariance_(i, j) * products[j];
    }
    return slopes;
  }

  const Observations& data_;
  const BitMatrix& filled_;
  std::vector<Row> rows_;
  SquareMatrix covariance_;
};

}  // namespace

std::vector<Interval> WeightsIfAdded(const Context& context, const Observations& data,
                                     const BoltzmannMachine& machine, std::span<const Edge> pairs,
                                     Rng rng) {
  Completion completion(data);
  completion.Redraw(context, machine, rng);
  const std::vector<double> row_weights =
      data.weighted() ? EffectiveWeights(data.weights) : std::vector<double>(data.rows(), 1);
  std::vector<std::vector<size_t>> pairs_at(machine.visible());
  for (size_t p = 0; p < pairs.size(); ++p) {
    pairs_at[pairs[p].a].push_back(p);
    pairs_at[pairs[p].b].push_back(p);
  }
  std::vector<std::array<Step, 2>> steps(pairs.size());
  Stage stage(context, "absent pairs", 2 * static_cast<double>(pairs.size()));
  context.ForEach(machine.visible(), [&](size_t i) {
    if (pairs_at[i].empty()) return;
    const NeighbourRegression regression(data, completion.rows(), row_weights, machine, i);
    for (const size_t p : pairs_at[i]) {
      const bool first = pairs[p].a == i;
      steps[p][first ? 0 : 1] = regression.Add(first ? pairs[p].b : pairs[p].a);
      stage.Advance();
    }
  });
  std::vector<Interval> intervals;
  for (const auto& [one, other] : steps) {
    const double weight = std::midpoint(one.weight, other.weight);
    const double half = 1.96 * std::midpoint(one.error, other.error);
    intervals.push_back({weight, weight - half, weight + half});
  }
  return intervals;
}

}  // namespace boltzlab
