#include "core/learn/pseudo_likelihood.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "core/base/check.h"
#include "core/data/pairs.h"
#include "core/kernels/logistic.h"
#include "core/learn/missing_cells.h"
#include "core/learn/quasi_newton.h"
#include "core/learn/state_sample.h"

namespace boltzlab {
namespace {

// Iterations between updates of the preconditioner, each of which costs as much as one of them.
constexpr size_t kUpdateEvery = 8;
// With this many nats left to gain over all rows, a finite maximum is a fraction of a standard
// error away. A parameter that then still moves by kRunaway is on its way to infinity.
constexpr double kNearlyDone = 0.01;
constexpr double kRunaway = 1;

// The regression of one unit on its neighbours. Entry 0 of each vector is for the bias.
struct Conditional {
  std::vector<uint32_t> inputs;
  std::vector<size_t> parameters;  // Places in the machine's.
  std::vector<double> weights;
  std::vector<double> gradient;
  std::vector<double> curvatures;  // The diagonal of the Hessian, which is also its first row.
  double loss = 0;
};

class Problem {
 public:
  Problem(const Kernels& kernels, const BitMatrix& data, const BoltzmannMachine& machine,
          const PseudoLikelihoodOptions& options)
      : kernels_(kernels),
        data_(data.view(), options.row_weights),
        l2_(options.l2),
        kind_(options.exponential_loss ? LossKind::kExponential : LossKind::kLogistic),
        units_(machine.units()) {
    for (size_t i = 0; i < units_.size(); ++i) Connect(i, data_.ones(), i);
    size_t parameter = units_.size();
    for (const auto [a, b] : machine.edges()) {
      Connect(a, b, parameter);
      Connect(b, a, parameter++);
    }
  }

  double Evaluate(std::span<const double> point, std::span<double> gradient) {
    ForEachUnit(point, [&](uint32_t i, Conditional& unit) {
      unit.loss =
          Regression{&data_, i, kind_}.Loss(kernels_, {unit.inputs, unit.weights}, unit.gradient);
    });
    double value = 0;
    for (size_t i = 0; i < point.size(); ++i) {
      gradient[i] = i < units_.size() ? 0 : l2_ * point[i];
      value += gradient[i] * point[i] / 2;
    }
    for (const Conditional& unit : units_) {
      value += unit.loss;
      for (size_t k = 0; k < unit.inputs.size(); ++k)
        gradient[unit.parameters[k]] += unit.gradient[k];
    }
    return value;
  }

  void UpdatePreconditioner(std::span<const double> point) {
    ForEachUnit(point, [&](uint32_t i, Conditional& unit) {
      Regression{&data_, i, kind_}.Hessian(kernels_, {unit.inputs, unit.weights}, unit.curvatures);
    });
    // Keeps a direction with no curvature left from magnifying the rounding of its gradient.
    const double floor = 1e-7 / static_cast<double>(data_.rows());
    diagonal_.assign(point.size(), l2_ + floor);
    for (size_t i = 0; i < units_.size(); ++i) {
      const Conditional& unit = units_[i];
      diagonal_[i] = unit.curvatures[0] + floor;
      for (size_t k = 1; k < unit.inputs.size(); ++k) {
        const double centred = unit.curvatures[k] * (1 - unit.curvatures[k] / diagonal_[i]);
        diagonal_[unit.parameters[k]] += std::max(centred, 1e-4 * unit.curvatures[k]);
      }
    }
  }

  // In 0/1 coding every weight is entangled with two biases. This inverts the Hessian as if,
  // once each unit's inputs are centred, it were diagonal.
  void Precondition(std::span<double> v) const {
    for (size_t i = 0; i < units_.size(); ++i) {
      const Conditional& unit = units_[i];
      v[i] /= diagonal_[i];
      for (size_t k = 1; k < unit.inputs.size(); ++k)
        v[unit.parameters[k]] -= unit.curvatures[k] * v[i];
    }
    for (size_t i = units_.size(); i < v.size(); ++i) v[i] /= diagonal_[i];
    for (size_t i = 0; i < units_.size(); ++i) {
      const Conditional& unit = units_[i];
      double shift = 0;
      for (size_t k = 1; k < unit.inputs.size(); ++k)
        shift += unit.curvatures[k] * v[unit.parameters[k]];
      v[i] -= shift / diagonal_[i];
    }
  }

 private:
  void Connect(size_t i, uint32_t input, size_t parameter) {
    Conditional& unit = units_[i];
    unit.inputs.push_back(input);
    unit.parameters.push_back(parameter);
    for (auto* values : {&unit.weights, &unit.gradient, &unit.curvatures}) values->push_back(0);
  }

  void ForEachUnit(std::span<const double> point,
                   const std::function<void(uint32_t, Conditional&)>& body) {
    kernels_.ForEach(units_.size(), [&](size_t i) {
      Conditional& unit = units_[i];
      for (size_t k = 0; k < unit.inputs.size(); ++k) unit.weights[k] = point[unit.parameters[k]];
      body(i, unit);
    });
  }

  Kernels kernels_;
  DesignMatrix data_;
  double l2_;
  LossKind kind_;
  std::vector<Conditional> units_;
  std::vector<double> diagonal_;
};

// Whether a column is constant, or the 2 x 2 table of one of `edges` has an empty cell.
bool HasEmptyCell(const Kernels& kernels, const BitMatrix& data, std::span<const Edge> edges) {
  const Observations rows{data};
  if (std::ranges::any_of(CountColumns(rows), &ColumnCounts::constant)) return true;
  if (edges.empty()) return false;
  const PairTables tables(kernels, rows);
  return std::ranges::any_of(edges, [&](Edge edge) {
    const auto [n00, n01, n10, n11] = tables[edge];
    return std::min({n00, n01, n10, n11}) == 0;
  });
}

// In nats over all rows: a small fraction of a standard error, unless rounding forbids.
double Tolerance(double rows, double parameters) {
  return std::min(1e-7 * parameters, kNearlyDone / 100) + 1e-13 * rows * parameters;
}

}  // namespace

FitSummary FitByPseudoLikelihood(const Context& context, const BitMatrix& data,
                                 const PseudoLikelihoodOptions& options,
                                 BoltzmannMachine& machine) {
  Require(machine.hidden() == 0, "pseudo-likelihood cannot fit hidden units, and there are {}",
          machine.hidden());
  Require(data.rows() > 0 && data.columns() == machine.visible(),
          "FitByPseudoLikelihood: {} x {} data for {} visible units", data.rows(), data.columns(),
          machine.visible());
  Require(options.l2 >= 0, "l2 is {}, and cannot be negative", options.l2);
  const bool penalised = options.l2 > 0;
  bool unbounded =
      HasEmptyCell(context, data, penalised ? std::span<const Edge>() : machine.edges());

  std::vector<double> point(machine.parameters().begin(), machine.parameters().end());
  Problem problem(context, data, machine, options);
  Lbfgs descent(std::bind_front(&Problem::Evaluate, &problem),
                std::bind_front(&Problem::Precondition, &problem), point);
  const auto rows = static_cast<double>(data.rows());
  const double tolerance = Tolerance(rows, static_cast<double>(point.size()));
  std::vector<double> nearly_done;
  FitSummary summary;
  for (; summary.iterations < options.max_iterations; ++summary.iterations) {
    std::ranges::copy(point, machine.parameters().begin());
    context.CheckInterrupt();
    if (summary.iterations % kUpdateEvery == 0) problem.UpdatePreconditioner(point);
    const double gain = rows * descent.Plan();
    if (!std::isfinite(gain)) return {StopReason::kDiverged, summary.iterations};
    if (gain > kNearlyDone || nearly_done.empty()) nearly_done = point;
    if (gain < tolerance) {
      summary.reason = StopReason::kConverged;
      break;
    }
    descent.Advance();
  }
  if (summary.reason == StopReason::kConverged && !penalised) {
    for (size_t i = 0; i < point.size(); ++i) {
      unbounded = unbounded || std::abs(point[i] - nearly_done[i]) > kRunaway;
    }
  }
  if (summary.reason == StopReason::kConverged && unbounded)
    summary.reason = StopReason::kNoFiniteMaximum;
  std::ranges::copy(point, machine.parameters().begin());
  return summary;
}

FitSummary FitConditionals(const Context& context, const LearningTask& task,
                           PseudoLikelihoodOptions options, BoltzmannMachine& machine) {
  options.l2 = 2 * task.l2;  // It meets each edge at both ends, and so the penalty twice too.
  return FitByImputation(
      context, task, machine,
      [&](const BitMatrix& rows, std::span<const double> weights, Effort effort) {
        PseudoLikelihoodOptions round = options;
        round.row_weights = weights;
        if (effort == Effort::kBrief) round.max_iterations = 8;
        return FitByPseudoLikelihood(context, rows, round, machine);
      },
      options.imputations);
}

std::vector<double> SmoothedMoments(const Kernels& kernels, const BoltzmannMachine& machine,
                                    const BitMatrix& states, std::span<const double> weights) {
  std::vector<double> moments = StateSample(states, machine.edges()).Means(kernels, weights);
  std::vector<double> slopes(moments.size());
  Problem(kernels, states, machine, {.row_weights = weights})
      .Evaluate(machine.parameters(), slopes);
  for (size_t k = machine.units(); const auto [a, b] : machine.edges()) {
    moments[k] += (slopes[k] + moments[b] * slopes[a] + moments[a] * slopes[b]) / 2;
    ++k;
  }
  for (size_t i = 0; i < machine.units(); ++i) moments[i] += slopes[i];
  return moments;
}

std::vector<std::vector<uint32_t>> NeighbourLists(size_t units, std::span<const Edge> edges) {
  std::vector<std::vector<uint32_t>> lists(units);
  for (const auto [a, b] : edges) {
    lists[a].push_back(b);
    lists[b].push_back(a);
  }
  return lists;
}

std::string NoHiddenUnits(const BoltzmannMachine& machine, const Observations& /*data*/) {
  return machine.hidden() > 0 ? "cannot fit hidden units" : "";
}

}  // namespace boltzlab
