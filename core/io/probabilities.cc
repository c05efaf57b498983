#include "core/io/probabilities.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace boltzlab {
namespace {

// Not so for a slip, for a few columns of measures, for a scale such as 0, 0.5 and 1, nor for
// columns whose two labels happen to be fractions.
bool PlainlyHoldsProbabilities(const RawTable& table) {
  constexpr size_t kFewestFractions = 3;
  std::set<double> fractions;
  size_t fractional = 0;
  size_t others = 0;  // That are not all 0.
  bool labels_will_do = !table.for_model() && table.cells.rows() > 2;
  for (const Column& column : table.choice.variables) {
    const std::vector<Label>& labels = column.tally.labels();
    if (!column.tally.MayHoldProbabilities()) {
      others += std::ranges::any_of(labels, [](const Label& l) { return l.value.number != 0; });
      continue;
    }
    ++fractional;
    labels_will_do = labels_will_do && labels.size() <= 2;
    for (const Label& label : labels) {
      if (!label.value.truth()) fractions.insert(label.value.number.value_or(0));
    }
  }
  return fractional >= others && fractions.size() >= kFewestFractions && !labels_will_do &&
         !HasThreshold(table.options);
}

}  // namespace

void TakeProbabilities(RawTable& table) {
  const Fractions meaning = table.options.fractions;
  const bool taken =
      meaning == Fractions::kProbabilities ||
      (meaning == Fractions::kProbabilitiesIfPlain && PlainlyHoldsProbabilities(table));
  Observations& cells = table.cells;
  size_t count = 0;
  for (size_t c = 0; c < table.choice.variables.size(); ++c) {
    Column& column = table.choice.variables[c];
    if (!taken || !column.tally.MayHoldProbabilities()) {
      column.probabilities = {};
      continue;
    }
    for (size_t r = 0; double& probability : column.probabilities) {
      const size_t row = r++;
      // Before its first fraction, the column had at most two labels.
      if (cells.IsMissing(row, c)) probability = 0;
      if (std::isnan(probability))
        probability = column.tally.labels().at(cells.values.Get(row, c)).value.number.value_or(0);
      if (!cells.IsMissing(row, c)) cells.values.Set(row, c, probability >= 0.5);
    }
    Tally binary;
    binary.rules = column.tally.rules;
    for (const char* bit : {"0", "1"})
      binary.Add(bit, column.tally.labels()[0].first, cells.rows());
    column.tally = std::move(binary);
    ++count;
  }
  if (count == 0) return;
  table.diagnostics.push_back(Note(
      "probabilities", fmt::format("the values between 0 and 1 in {} are taken as probabilities",
                                   Count(count, "column"))));
}

Observations DrawnCopies(const Observations& cells, const Probabilities& probabilities,
                         size_t copies, Rng rng) {
  std::vector<size_t> sources(copies * cells.rows());
  for (size_t r = 0; r < sources.size(); ++r) sources[r] = r % cells.rows();
  Observations drawn = cells.Rows(sources);
  // So that no row is held out while its copies are fitted.
  if (copies > 1 && !cells.clustered()) drawn.clusters.assign(sources.begin(), sources.end());
  std::vector<size_t> order = Permutation(copies, rng);
  for (size_t c = 0; c < probabilities.size(); ++c) {
    for (size_t r = 0; r < probabilities[c].size(); ++r) {
      const double probability = probabilities[c][r];
      if (probability == 0) continue;
      const double ones = probability * static_cast<double>(copies) - rng.Uniform();
      Shuffle(order, rng);
      for (size_t k = 0; k < copies; ++k)
        drawn.values.Set(k * cells.rows() + r, c, static_cast<double>(order[k]) < ones);
    }
  }
  return drawn;
}

}  // namespace boltzlab
