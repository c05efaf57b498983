#include "core/data/weight_kinds.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/check.h"
#include "core/data/row_weights.h"
#include "core/kernels/memory.h"

namespace boltzlab {
namespace {

bool IsWholeWeight(double weight) { return weight == std::floor(weight); }

Remedy AsSurveyWeights() { return {"weight-kind", "survey", "if only their ratios matter"}; }

void CheckWeights(const Observations& cells, bool counts) {
  if (cells.weights.size() != cells.rows())
    throw InputError("there are {} weights for {} rows", cells.weights.size(), cells.rows());
  for (size_t r = 0; r < cells.rows(); ++r) {
    const double weight = cells.weights[r];
    if (weight < 0 || !std::isfinite(weight))
      throw InputError("row {} has the weight {}, which must be 0 or more", r + 1, weight);
    if (!counts || IsWholeWeight(weight)) continue;
    throw InputError(
        Diagnostic{.code = "bad-weight",
                   .message = fmt::format("the weight {} cannot be a count of rows", weight),
                   .remedies = {AsSurveyWeights()}});
  }
  if (std::ranges::max(cells.weights) == 0) throw InputError("every row has the weight 0");
}

std::vector<size_t> CountedRows(const Observations& cells) {
  const double total = std::accumulate(cells.weights.begin(), cells.weights.end(), 0.0);
  if (total > static_cast<double>(std::max(kMostCountedRows, cells.rows()))) {
    throw InputError(
        Diagnostic{.code = "too-many-rows",
                   .message = fmt::format("as counts the weights make {} rows, and the limit is {}",
                                          total, kMostCountedRows),
                   .remedies = {AsSurveyWeights()}});
  }
  const size_t words = 2 + cells.values.view().words() + cells.missing.view().words();
  RequireMemory(8 * total * static_cast<double>(words), fmt::format("a table of {} rows", total),
                {AsSurveyWeights()});
  std::vector<size_t> rows;
  for (size_t r = 0; r < cells.rows(); ++r)
    rows.insert(rows.end(), static_cast<size_t>(cells.weights[r]), r);
  return rows;
}

// Whole numbers may as well be population weights, and the table cannot say which they are. Weights
// of 0 and 1 only choose rows, and mean the same either way.
bool AreCounts(const std::vector<double>& weights, const std::string& kind) {
  if (kind != "auto") return kind == "counts";
  return std::ranges::all_of(weights, [](double weight) { return weight == 0 || weight == 1; });
}

void RefuseWholeWeights(const std::vector<double>& weights) {
  if (!std::ranges::all_of(weights, IsWholeWeight)) return;
  throw InputError(Diagnostic{
      .code = "weight-kind-needed",
      .message = "the weights are whole numbers, which could be counts of rows or survey weights",
      .remedies = {
          {"weight-kind", "counts", "if a row stands for that many observed ones"},
          {"weight-kind", "survey", "if it was observed once, as with population weights"}}});
}

std::vector<size_t> RepeatRows(DataTable& table) {
  const std::vector<size_t> rows = CountedRows(table.cells);
  table.diagnostics.push_back(Note(
      "count-weights",
      fmt::format("the weights count rows: these {} stand for {} {}observations",
                  table.cells.rows(), rows.size(), table.cells.clustered() ? "" : "independent ")));
  table.cells.weights.clear();
  table.cells = table.cells.Rows(rows);
  return rows;
}

std::vector<size_t> KeepSurveyWeights(DataTable& table) {
  std::vector<size_t> rows;
  for (size_t r = 0; r < table.cells.rows(); ++r) {
    if (table.cells.weights[r] > 0) rows.push_back(r);
  }
  table.cells = table.cells.Rows(rows);
  const Observations known = table.cells.WithoutBlankRows();
  table.diagnostics.push_back(
      Note("survey-weights",
           fmt::format("the weights are survey weights: only their ratios matter, and the {} rows "
                       "are worth about {:.1f} of equal weight",
                       known.rows(), EffectiveRows(known))));
  return rows;
}

}  // namespace

std::vector<Option> Declare(WeightOptions& options) {
  return {{"weight-kind",
           &options.kind,
           "Whether weights count rows or are survey weights; whole numbers need it",
           {},
           {"auto", "counts", "survey"}}};
}

std::vector<size_t> ApplyWeights(DataTable& table, WeightOptions options) {
  CheckValues(Declare(options));
  const bool guessed = options.kind == "auto";
  if (table.cells.weighted()) {
    const bool counts = AreCounts(table.cells.weights, options.kind);
    CheckWeights(table.cells, counts);
    if (guessed && !counts) RefuseWholeWeights(table.cells.weights);
    return counts ? RepeatRows(table) : KeepSurveyWeights(table);
  }
  if (!guessed) {
    table.diagnostics.push_back(Warning("unused-option", "has no effect here", {{"weights"}}));
    table.diagnostics.back().option = "weight-kind";
  }
  std::vector<size_t> rows(table.cells.rows());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace boltzlab
