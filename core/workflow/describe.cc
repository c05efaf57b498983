#include "core/workflow/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/infer/queries/entropy.h"
#include "core/infer/queries/likelihood.h"
#include "core/infer/queries/model_statistics.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

std::vector<Edge> PairsToDescribe(const BoltzmannMachine& machine) {
  constexpr size_t kMostForAllPairs = 200;
  if (machine.visible() <= kMostForAllPairs) return AllEdges(machine.visible());
  std::vector<Edge> pairs = machine.edges();
  std::erase_if(pairs, [&](Edge edge) { return edge.b >= machine.visible(); });
  return pairs;
}

// One variable at a time. Tails that a double cannot hold are left out, to save their time.
std::vector<double> IndependentRowSums(std::span<const Quantity> means) {
  constexpr double kNegligible = 1e-290;
  std::vector<double> shares(means.size() + 1);
  shares[0] = 1;
  for (size_t low = 0, high = 0; const auto [mean, error] : means) {
    for (size_t k = ++high; k > low; --k) shares[k] = std::lerp(shares[k], shares[k - 1], mean);
    shares[low] *= 1 - mean;
    while (shares[low] < kNegligible) shares[low++] = 0;
    while (shares[high] < kNegligible) shares[high--] = 0;
  }
  return shares;
}

// Sets the data's information and the model's share of it, or says why not.
void CompareInformation(const Information& model, const Observations& complete,
                        const Likelihood& likelihood, DataDescription& data,
                        Diagnostics& diagnostics) {
  const RowInformation found = InformationOf(complete, likelihood.rows);
  if (!found.reliable()) {
    diagnostics.push_back(
        Note("too-few-rows",
             fmt::format(
                 "the data's entropy cannot be estimated from {}, nor the model's share of its "
                 "multi-information: about {:.0f}% of further rows would be of a new kind, and "
                 "the bias could be {:.3g} nats or more. That takes more rows, or fewer variables",
                 Count(complete.rows(), "complete row"), 100 * std::min(found.unseen, 1.0),
                 found.doubt)));
    return;
  }
  data.information = found.information;
  const Quantity part = model.multi_information;
  const Quantity whole = found.information.multi_information;
  if (whole.value <= 4 * whole.error) {
    diagnostics.push_back(Note("no-dependence",
                               "the data's multi-information cannot be told from 0, so the "
                               "model's share of it cannot be estimated"));
    return;
  }
  const double share = part.value / whole.value;
  data.share = {share, std::hypot(part.error, share * whole.error) / whole.value};
  // For the maximum-entropy model of these rows, the two are the same.
  const double gain = found.information.independent_entropy.value + likelihood.mean;
  const double error = std::hypot(likelihood.rows_se, likelihood.error, part.error);
  if (std::abs(gain - part.value) > 0.05 * whole.value + 3 * error) {
    diagnostics.push_back(Warning(
        "not-maximum-entropy",
        fmt::format("the share is not what the model explains, since it is no maximum-likelihood "
                    "fit to these rows: it holds {:.3g} nats of multi-information, but scores "
                    "{:.3g} above independent columns",
                    part.value, gain)));
  }
}

}  // namespace

Description DescribeModel(const Context& context, const BoltzmannMachine& machine,
                          const Observations* rows, const InferenceOptions& options,
                          std::span<const double> temperatures) {
  InferOptions infer = CheckedInferOptions(options);
  Require(rows == nullptr || rows->columns() == machine.visible(),
          "DescribeModel: the rows are not of the {} visible units", machine.visible());
  const Rng rng(options.seed);
  const std::vector<Triplet> triplets =
      ChooseTriplets(rows != nullptr ? machine.visible() : 0, rng.Fork("triplets"));
  const std::vector<Edge> pairs = PairsToDescribe(machine);
  if (rows != nullptr) infer.known_rows = &rows->values;
  Description result;
  if (!temperatures.empty())
    result.temperatures =
        FindThermodynamics(context, machine, temperatures, infer, rng.Fork("temperatures"));
  for (const Thermodynamics& one : result.temperatures) {
    result.exact = result.exact && one.log_z.exact();
    if (one.log_z.converged) continue;
    result.converged = false;
    result.diagnostics.push_back(Warning(
        "not-converged",
        fmt::format(
            "not converged: annealing did not pass its checks at the temperature {}, where the "
            "figures may be off by more than their errors",
            one.temperature)));
  }
  // A second annealing should add little to the time of the first, nor fail it.
  const bool aside = !result.exact && rows == nullptr;
  if (aside) {
    constexpr double kRougher = 8;
    infer.precision = std::max(infer.precision, std::min(kRougher * infer.precision, 0.2));
    infer.effort /= kRougher;
  }
  ModelStatistics model{.converged = false};
  try {
    model = StatisticsOf(context, machine, pairs, triplets, infer, rng.Fork("model"));
  } catch (const InputError&) {  // The parameters are too large for annealing.
    if (!aside) throw;
  }
  if (aside && !model.converged) {
    result.information = {{NAN, NAN}, {NAN, NAN}, {NAN, NAN}};
    result.log_z = {NAN, NAN};
    result.diagnostics.push_back(
        Note("temperatures-only",
             "only the temperatures are described, since a short annealing did not settle the "
             "figures at that of 1. Leave the temperatures out for a longer one"));
    return result;
  }
  result.information = model.information;
  result.row_sums = model.row_sums;
  result.exact = result.exact && model.exact;
  result.converged = result.converged && model.converged;
  result.log_z = model.log_z;
  result.means = model.means;
  result.independent_row_sums = IndependentRowSums(model.means);
  for (size_t p = 0; const Edge pair : pairs) {
    constexpr double kLeastVariance = 1e-9;  // Below it, rounding would show in a correlation.
    const auto sd = [&](size_t i) {
      const double variance = model.means[i].value * (1 - model.means[i].value);
      return variance < kLeastVariance ? NAN : std::sqrt(variance);
    };
    const Quantity covariance = model.covariances[p++];
    result.pairs.push_back(
        {pair, covariance, std::clamp(covariance.value / (sd(pair.a) * sd(pair.b)), -1.0, 1.0)});
  }
  if (!model.converged) {
    result.diagnostics.push_back(Warning("not-converged",
                                         "not converged: annealing did not pass its checks, so the "
                                         "model's figures may be off by more than their errors"));
  }
  if (rows == nullptr) return result;

  const Observations complete = rows->CompleteRows();
  DataDescription& data = result.data.emplace(DataDescription{rows->rows(), complete.rows()});
  for (size_t t = 0; const auto& found : TripletCorrelations(context, *rows, triplets)) {
    if (found) data.triplets.push_back({triplets[t], model.triplets[t], *found});
    ++t;
  }
  if (!rows->complete()) {
    result.diagnostics.push_back(Note(
        "incomplete-rows",
        fmt::format("the data's entropy and row sums leave out {} of {} for missing cells, which "
                    "biases them unless cells are missing wholly at random; each triplet has the "
                    "rows that have its three cells",
                    rows->rows() - complete.rows(), Count(rows->rows(), "row"))));
  }
  if (complete.rows() == 0) return result;
  data.row_sums = RowSumShares(complete);
  CompareInformation(
      model.information, complete,
      LogLikelihood(context, machine, complete, model.log_z, infer, rng.Fork("data")), data,
      result.diagnostics);
  return result;
}

Minima Minimize(const Context& context, const BoltzmannMachine& machine, const Observations* rows,
                std::optional<uint64_t> count, const InferenceOptions& options) {
  InferOptions infer = CheckedInferOptions(options);
  Minima found;
  if (rows != nullptr) {
    const Observations complete = rows->CompleteRows();
    if (complete.rows() == 0) throw InputError("local minima need rows without missing cells");
    if (complete.rows() < rows->rows()) {
      found.diagnostics.push_back(
          Note("incomplete-rows",
               fmt::format("the basins leave out {} of {} for missing cells",
                           rows->rows() - complete.rows(), Count(rows->rows(), "row"))));
    }
    BitMatrix& minima = (found.basins = FindBasins(context, machine, complete)).minima;
    if (count && *count < minima.rows()) minima = minima.Rows(0, *count);
    infer.known_rows = &rows->values;
  }
  found.lowest = FindLowestStates(context, machine, rows != nullptr ? 1 : count.value_or(1), infer,
                                  Rng(options.seed));
  if (!found.lowest.exact) {
    found.diagnostics.push_back(
        Note("annealed", fmt::format("found by annealing, so lower states may exist; {} of {} "
                                     "reached the lowest energy",
                                     found.lowest.hits, Count(found.lowest.runs, "run"))));
  }
  return found;
}

}  // namespace boltzlab
