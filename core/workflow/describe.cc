#include "core/workflow/describe.h"

#include <fmt/format.h>

#include <cmath>

#include "core/base/check.h"
#include "core/infer/queries/entropy.h"
#include "core/infer/queries/likelihood.h"
#include "core/infer/queries/model_statistics.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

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
                          const Observations* rows, const InferenceOptions& options) {
  InferOptions infer = CheckedInferOptions(options);
  Require(rows == nullptr || rows->columns() == machine.visible(),
          "DescribeModel: the rows are not of the {} visible units", machine.visible());
  const Rng rng(options.seed);
  const std::vector<Triplet> triplets =
      ChooseTriplets(rows != nullptr ? machine.visible() : 0, rng.Fork("triplets"));
  if (rows != nullptr) infer.known_rows = &rows->values;
  const ModelStatistics model = StatisticsOf(context, machine, triplets, infer, rng.Fork("model"));
  Description result{model.information, model.row_sums, model.exact, model.converged};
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

}  // namespace boltzlab
