#include "core/select/regression.h"

#include <numeric>
#include <utility>

#include "core/data/row_weights.h"
#include "core/learn/contrastive_divergence.h"

namespace boltzlab {

Regression RegressionOf(const Kernels& kernels, const BitColumns& data, uint32_t target) {
  return {data.effective_rows(), data.ones(),
          [kernels, &data, target](LinearField field, std::span<double> gradient) {
            return LogisticLoss(kernels, data, target, field, gradient);
          },
          [kernels, &data](LinearField field, std::span<double> hessian) {
            LogisticHessian(kernels, data, field, hessian);
          }};
}

Regression RegressionOf(const Kernels& kernels, const RealColumns& data) {
  return {data.effective_rows(), data.ones(),
          [kernels, &data](LinearField field, std::span<double> gradient) {
            return LogisticLoss(kernels, data, field, gradient);
          },
          [kernels, &data](LinearField field, std::span<double> hessian) {
            LogisticHessian(kernels, data, field, hessian);
          }};
}

std::vector<double> LogOddsOfRows(const Observations& data) {
  if (!data.weighted()) return LogOdds(data.values);
  std::vector<double> odds;
  for (const ColumnWeights& column : WeighColumns(data)) odds.push_back(column.log_odds());
  return odds;
}

std::vector<uint32_t> FirstSlots(size_t count) {
  std::vector<uint32_t> slots(count);
  std::iota(slots.begin(), slots.end(), 0);
  return slots;
}

FitEvidence WeighInputs(const Kernels& kernels, const Regression& regression,
                        std::span<const uint32_t> inputs, std::vector<double> start, double alpha) {
  std::vector<uint32_t> columns = {regression.ones};
  for (const uint32_t input : inputs) columns.push_back(input);
  LogLinearModel model{.rows = regression.rows, .biases = 1, .start = std::move(start)};
  model.start.resize(columns.size());
  model.loss = [&](std::span<const double> point, std::span<double> gradient) {
    return regression.loss({columns, point}, gradient);
  };
  model.fisher = [&](std::span<const double> point) {
    SquareMatrix fisher(columns.size());
    regression.hessian({columns, point}, fisher.values());
    return fisher;
  };
  return WeighEvidence(kernels.Serial(), model, alpha);
}

}  // namespace boltzlab
