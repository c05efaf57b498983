#include "core/infer/queries/likelihood.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/data/row_weights.h"
#include "core/infer/budget.h"
#include "core/infer/queries/rows.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

// ln of the weight of each of the rows, which are complete, with no edges among hidden units.
std::vector<double> CompleteRowWeights(const Context& context, const CompiledModel& model,
                                       bool has_large_parameters, const BitMatrix& rows) {
  // Double precision while it is cheap, and otherwise the kernel, which rounds to single.
  constexpr double kLinksPerEntry = 16;
  constexpr size_t kRowsPerJob = 1024;
  double links = 0;
  for (size_t r = 0; r < rows.rows(); ++r) {
    links += static_cast<double>(model.units());
    ForEachOne(rows.view().row(r),
               [&](size_t i) { links += static_cast<double>(model.links(i).size()); });
  }
  const bool precise = has_large_parameters || Affordable(links / kLinksPerEntry);
  std::vector<double> weights(rows.rows());
  Stage stage(context, "scoring rows", static_cast<double>(rows.rows()));
  context.ForEach(DivideUp(rows.rows(), kRowsPerJob), [&](size_t job) {
    const BitRows some = rows.view().Slice(job * kRowsPerJob, kRowsPerJob);
    double* own = &weights[job * kRowsPerJob];
    if (!precise) std::ranges::copy(model.LogWeights(context, some), own);
    for (size_t r = 0; precise && r < some.rows; ++r) {
      const std::vector<double> fields = model.Fields(some.row(r));
      own[r] = model.Exponent(some.row(r), fields);
      for (size_t h = model.visible(); h < fields.size(); ++h) own[r] += Softplus(fields[h]);
    }
    stage.Advance(static_cast<double>(some.rows));
  });
  return weights;
}

// Sums out the unknown units of the given rows, and sets their `weights` and `errors`. Returns the
// mean of those sums over all rows of `data`, for its error and its verdict.
LogZEstimate SumOutRows(const Context& context, const CompiledModel& model,
                        const Observations& data, const RowGroups& groups, InferOptions options,
                        Rng rng, std::vector<double>& weights, std::vector<double>& errors) {
  constexpr double kLoosest = 0.1;  // The precision of one of many rows.
  const std::vector<double> shares = RowShares(data);
  std::vector<LogZEstimate> sums(groups.size());
  std::vector<double> corrections(groups.size());
  const auto answer = [&](size_t g, ConditionedModel& given) {
    double share = 0;
    for (const size_t r : groups[g]) share += shares[r];
    given.set_precision(
        std::min(options.precision / std::sqrt(share), std::max(options.precision, kLoosest)));
    LogZEstimate& sum = sums[g] = given.LogZ(context, rng.Fork(groups[g][0]));
    // The logarithm of an unbiased estimate is low by half its variance, which no mean removes.
    const double correction = sum.converged ? Square(sum.error) / 2 : 0;
    for (const size_t r : groups[g]) {
      weights[r] = sum.value + correction;
      errors[r] = sum.error;
    }
    corrections[g] = share * correction;
    sum.error *= share;
    return RowVerdict();
  };
  options.passes =
      std::max(options.passes, 1.0) * std::min(static_cast<double>(groups.size()), 2 * kRowPasses);
  AnswerRows(context, model, data, groups, {"summing out unknown cells", options, {}, answer});
  LogZEstimate all;
  for (const LogZEstimate& sum : sums) all.Add(sum);
  // From few chains that correction is rough, and its errors may all lean one way.
  all.error = std::hypot(all.error, std::accumulate(corrections.begin(), corrections.end(), 0.0));
  return all;
}

void RequireRowsOf(const BoltzmannMachine& machine, const Observations& data) {
  Require(data.rows() > 0 && data.columns() == machine.visible(),
          "LogLikelihood: {} x {} data for {} visible units", data.rows(), data.columns(),
          machine.visible());
}

}  // namespace

LogZEstimate FindLogZ(const Context& context, const BoltzmannMachine& machine,
                      const InferOptions& options, Rng rng) {
  return ConditionedModel(machine, options).LogZ(context, rng);
}

Likelihood LogLikelihood(const Context& context, const BoltzmannMachine& machine,
                         const Observations& data, const InferOptions& options, Rng rng) {
  RequireRowsOf(machine, data);
  InferOptions shared = options;
  if (shared.known_rows == nullptr) shared.known_rows = &data.values;
  const LogZEstimate z = FindLogZ(context, machine, shared, rng.Fork("z"));
  return LogLikelihood(context, machine, data, z, options, rng);
}

Likelihood LogLikelihood(const Context& context, const BoltzmannMachine& machine,
                         const Observations& data, const LogZEstimate& z,
                         const InferOptions& options, Rng rng) {
  RequireRowsOf(machine, data);
  const CompiledModel model(machine);
  std::vector<size_t> plain;
  std::vector<size_t> summed;
  std::vector<size_t> blank;  // Their probability is 1.
  for (size_t r = 0; r < data.rows(); ++r) {
    const size_t missing = data.MissingIn(r);
    const bool closed_form = missing == 0 && !machine.HasHiddenEdges();
    (missing == data.columns() ? blank : (closed_form ? plain : summed)).push_back(r);
  }
  constexpr double kLargestSingle = 1e4;  // A parameter beyond this would blur the others.
  const bool large = std::ranges::any_of(
      machine.parameters(), [](double parameter) { return std::abs(parameter) > kLargestSingle; });

  std::vector<double> values(data.rows());
  const std::vector<double> weights =
      CompleteRowWeights(context, model, large, data.values.Rows(plain));
  for (size_t k = 0; k < plain.size(); ++k) values[plain[k]] = weights[k];
  std::vector<double> errors(data.rows());
  LogZEstimate all = SumOutRows(context, model, data, {data, std::move(summed)}, options,
                                rng.Fork("rows"), values, errors);
  all.Add(z);
  for (double& value : values) value -= z.value;
  if (all.exact()) errors = std::vector<double>();
  for (double& error : errors) error = std::hypot(error, z.error);
  for (const size_t r : blank) {
    values[r] = 0;
    if (!all.exact()) errors[r] = 0;
  }
  const Moments moments = MomentsOf(values);
  const double mean = data.weighted() ? WeightedMean(data, values) : moments.mean;
  const double rows_se =
      data.weighted() || data.clustered() ? WeightedMeanError(data, values) : moments.se();
  return {mean,       all.error,   rows_se,       z.value,           z.forward,        z.reverse,
          all.method, all.exact(), all.converged, std::move(values), std::move(errors)};
}

}  // namespace boltzlab
