#include <cmath>
#include <map>

#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/data/pairs.h"
#include "core/select/completions.h"
#include "core/select/conditional.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

// The standard normal score with this edge's sign and p-value, which is at most its Wald score.
double NormalScore(const ConditionalScore& score, size_t rows) {
  double low = 0;
  double high = std::sqrt(static_cast<double>(rows) * score.confidence);
  for (int halving = 0; halving < 30; ++halving) {
    const double middle = (low + high) / 2;
    (ChiSquareTail(Square(middle)) >= score.p_value ? low : high) = middle;
  }
  return std::copysign(low, score.theta);
}

Selection KeepConditionallySignificant(const Context& context, const Observations& data,
                                       const FitOptions& options, Rng rng) {
  const double alpha = options.alpha;
  if (data.complete()) {
    const ConditionalSummary summary =
        SelectByConditionalCif(context, data.values, {.alpha = alpha});
    return {{data.columns(), 0, summary.edges}, summary.reason};
  }
  const std::vector<BitMatrix> copies = Completions(context, data, rng);
  std::map<Edge, double> mean_scores;
  for (const BitMatrix& copy : copies) {
    for (const ConditionalScore& score :
         SelectByConditionalCif(context, copy, {.alpha = alpha}).scores) {
      mean_scores[score.edge] +=
          NormalScore(score, data.rows()) / static_cast<double>(copies.size());
    }
  }
  // A drawn cell is no evidence, so a statistic counts only the rows that had both of its cells.
  const PairTables tables(context, data);
  std::vector<double> p_values;
  for (const auto& [edge, score] : mean_scores) {
    const double known = tables[edge].rows() / static_cast<double>(data.rows());
    p_values.push_back(ChiSquareTail(known * Square(score)));
  }
  const size_t pairs = data.columns() * (data.columns() - 1) / 2;
  const double cutoff = BenjaminiHochbergCutoff(p_values, pairs, alpha);
  std::vector<Edge> edges;
  for (size_t e = 0; const auto& [edge, score] : mean_scores) {
    if (p_values[e++] <= cutoff) edges.push_back(edge);
  }
  return {{data.columns(), 0, edges}};
}

}  // namespace

Selector CifConditionalSelector() {
  return {.name = "cif-conditional", .options = {"alpha"}, .select = KeepConditionallySignificant};
}

}  // namespace boltzlab
