#include "core/infer/queries/likelihood.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/data/row_weights.h"
#include "core/infer/budget.h"
#include "core/infer/conditioned_model.h"
#include "core/infer/network.h"
#include "core/infer/queries/deep_rows.h"
#include "core/infer/weights.h"
#include "core/kernels/energy.h"

namespace boltzlab {
namespace {

// ln of the weight of each of the rows, which are complete, with no edges among hidden units.
std::vector<double> CompleteRowWeights(const Context& context, const BoltzmannMachine& machine,
                                       const Network& network, const BitMatrix& rows) {
  // Double precision while it is cheap, and otherwise the kernel, which rounds to single.
  constexpr double kLinksPerEntry = 16;
  constexpr double kLargestSingle = 1e4;  // A parameter beyond this would blur the others.
  const auto large = [](double parameter) { return std::abs(parameter) > kLargestSingle; };
  double links = 0;
  for (size_t r = 0; r < rows.rows(); ++r) {
    links += static_cast<double>(machine.units());
    ForEachOne(rows.view().row(r),
               [&](size_t i) { links += static_cast<double>(network.links(i).size()); });
  }
  std::vector<double> weights(rows.rows());
  if (Affordable(links / kLinksPerEntry) || std::ranges::any_of(machine.parameters(), large)) {
    context.ForEach(rows.rows(), [&](size_t r) {
      const std::vector<double> fields = network.Fields(rows.view().row(r));
      weights[r] = network.Exponent(rows.view().row(r), fields);
      for (size_t h = machine.visible(); h < fields.size(); ++h) weights[r] += Softplus(fields[h]);
    });
    return weights;
  }
  constexpr size_t kRowsPerJob = 1024;
  const Couplings couplings = CouplingsOf(machine);
  const std::vector<float> bias(machine.biases().begin(), machine.biases().end());
  Stage stage(context, "scoring rows", static_cast<double>(rows.rows()));
  context.ForEach(DivideUp(rows.rows(), kRowsPerJob), [&](size_t job) {
    const BitRows some = rows.view().Slice(job * kRowsPerJob, kRowsPerJob);
    std::vector<float> energies(some.rows);
    FreeEnergies(context, couplings, bias, some, energies);
    for (size_t r = 0; r < some.rows; ++r) weights[job * kRowsPerJob + r] = -energies[r];
    stage.Advance(static_cast<double>(some.rows));
  });
  return weights;
}

// The given rows, in groups that have the same known cells with the same values.
std::vector<std::vector<size_t>> EqualRows(const Observations& data, std::vector<size_t> rows) {
  const auto compare = [&](size_t a, size_t b) {
    for (const BitMatrix* matrix : {&data.values, &data.missing}) {
      if (matrix->rows() == 0) continue;
      const std::span<const uint64_t> first = matrix->view().row(a);
      const auto [x, y] = std::ranges::mismatch(first, matrix->view().row(b));
      if (x != first.end()) return *x < *y;
    }
    return false;
  };
  std::ranges::stable_sort(rows, compare);
  std::vector<std::vector<size_t>> groups;
  for (const size_t r : rows) {
    if (groups.empty() || compare(groups.back()[0], r)) groups.emplace_back();
    groups.back().push_back(r);
  }
  return groups;
}

// Sums out the unknown units of the given rows, and sets their `weights` and `errors`. Returns the
// mean of those sums over all rows of `data`, for its error and its verdict.
LogZEstimate SumOutRows(const Context& context, const BoltzmannMachine& machine,
                        const Network& network, const Observations& data,
                        const std::vector<size_t>& rows, const InferOptions& options, Rng rng,
                        std::vector<double>& weights, std::vector<double>& errors) {
  const std::vector<std::vector<size_t>> groups = EqualRows(data, rows);
  const std::vector<double> shares = data.weighted() ? RowShares(data) : std::vector<double>();
  // However many rows there are, a sum is exact if annealing it would take longer.
  const double passes = std::min(static_cast<double>(groups.size()), 16.0);
  const BitMatrix known_rows = SpacedRows(*options.known_rows, 256);
  InferOptions of_deep = options;
  of_deep.passes = std::max(options.passes, 1.0) *
                   std::clamp(static_cast<double>(groups.size()), 16.0, kDeepRowPasses);
  const DeepRows deep(machine, network, data, groups.size(), of_deep);
  std::vector<LogZEstimate> sums(groups.size());
  std::vector<double> corrections(groups.size());
  Stage stage(context, "summing out unknown cells", static_cast<double>(groups.size()));
  context.ForEach(groups.size(), [&](size_t g) {
    const size_t r = groups[g][0];
    double share = static_cast<double>(groups[g].size()) / static_cast<double>(data.rows());
    if (data.weighted()) {
      share = 0;
      for (const size_t equal : groups[g]) share += shares[equal];
    }
    InferOptions each = options;
    each.known_rows = &known_rows;
    each.passes = std::max(options.passes, 1.0) * passes;
    each.precision =
        std::min(options.precision / std::sqrt(share), std::max(options.precision, 0.1));
    const std::span<const uint64_t> ones = data.values.view().row(r);
    const std::vector<double> fields = network.Fields(ones);
    const std::optional<LogZEstimate> quick =
        deep.LogSum(context, r, fields, each.precision, rng.Fork(r));
    sums[g] = quick ? *quick
                    : ConditionedModel(network, network.Unknown(data, r), fields, each)
                          .LogZ(context, rng.Fork(r));
    // The logarithm of an unbiased estimate is low by half its variance, which no mean removes.
    const double weight =
        network.Exponent(ones, fields) + sums[g].value + Square(sums[g].error) / 2;
    for (const size_t equal : groups[g]) {
      weights[equal] = weight;
      errors[equal] = sums[g].error;
    }
    if (quick) corrections[g] = share * Square(sums[g].error) / 2;
    sums[g].error *= share;
    stage.Advance();
  });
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
  return ConditionedModel(Network(machine), options).LogZ(context, rng);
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
  const Network network(machine);
  std::vector<size_t> plain;
  std::vector<size_t> summed;
  std::vector<size_t> blank;  // Their probability is 1.
  for (size_t r = 0; r < data.rows(); ++r) {
    const size_t missing = data.MissingIn(r);
    const bool closed_form = missing == 0 && !machine.HasHiddenEdges();
    (missing == data.columns() ? blank : (closed_form ? plain : summed)).push_back(r);
  }
  InferOptions shared = options;
  if (shared.known_rows == nullptr) shared.known_rows = &data.values;

  std::vector<double> values(data.rows());
  const std::vector<double> weights =
      CompleteRowWeights(context, machine, network, data.values.Rows(plain));
  for (size_t k = 0; k < plain.size(); ++k) values[plain[k]] = weights[k];
  std::vector<double> errors(data.rows());
  LogZEstimate all =
      SumOutRows(context, machine, network, data, summed, shared, rng.Fork("rows"), values, errors);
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
