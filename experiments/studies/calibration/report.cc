#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/studies/calibration/calibration.h"

namespace boltzlab::calibration {

Tally TallyOf(const Table& rows) {
  Tally tally{.models = rows.size()};
  for (size_t r = 0; r < rows.size(); ++r) {
    const double off = std::abs(rows.Number(r, "off"));
    const double error = rows.Number(r, "error");
    tally.covered += off <= 2 * error ? 1 : 0;
    tally.wrong += off <= 4 * error + 0.05 ? 0 : 1;
    if (rows.Number(r, "converged") == 0) continue;
    ++tally.converged;
    tally.worst = std::max(tally.worst, off);
    tally.wrong_samples += rows.Number(r, "mean_errors") <= 5 ? 0 : 1;
  }
  return tally;
}

std::vector<Block> Headline(const Results& results) {
  const Tally all = TallyOf(results.tables.at("calibration"));
  return {Paragraph{fmt::format(
      "Annealing converged on {} of {} models with a known ln Z. Of all, {} are within 2 stated "
      "errors of it, and {} are wrong: more than 4 stated errors plus 0.05 nats off. Of those that "
      "converged, {} gave samples with a column's mean more than 5 standard errors off.",
      all.converged, all.models, all.covered, all.wrong, all.wrong_samples)}};
}

Section ReportSection(const Results& results) {
  const Table& rows = results.tables.at("calibration");
  Grid grid{{"Family", "Models", "Converged", "Within 2 errors", "Wrong", "Worst converged (nats)",
             "Wrong samples"}};
  for (const Cell& family : rows.Distinct("family")) {
    const Tally tally = TallyOf(rows.Where({{"family", family}}));
    grid.rows.push_back({family.text(), std::to_string(tally.models),
                         std::to_string(tally.converged), std::to_string(tally.covered),
                         std::to_string(tally.wrong), fmt::format("{:.3f}", tally.worst),
                         std::to_string(tally.wrong_samples)});
  }
  return {"calibration",
          "Whether annealing means what it says",
          {Headline(results)[0],
           Paragraph{"The true ln Z and means come from elimination, a small layer, or a sum over "
                     "the numbers "
                     "of ones in groups of like units. With honest errors, about 95% of the "
                     "results are within 2 of them."},
           grid}};
}

}  // namespace boltzlab::calibration
