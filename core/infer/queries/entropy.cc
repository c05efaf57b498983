#include "core/infer/queries/entropy.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/infer/queries/rows.h"

namespace boltzlab {
namespace {

// What Grassberger's estimator takes in place of ln(count).
double GrassbergerLog(size_t count) {
  double sum = -std::numbers::egamma - std::numbers::ln2;
  for (size_t odd = 1; odd < count; odd += 2) sum += 2 / static_cast<double>(odd);
  return sum;
}

}  // namespace

double IndependentEntropy(std::span<const double> means) {
  double entropy = 0;
  for (const double p : means) {
    if (p > 0 && p < 1) entropy -= p * std::log(p) + (1 - p) * std::log1p(-p);
  }
  return entropy;
}

IndependentColumns::IndependentColumns(const BitMatrix& rows, std::span<const double> means,
                                       double effective)
    : surprises(rows.rows()) {
  std::vector<double> logits(means.size());
  double varying = 0;
  for (size_t c = 0; c < means.size(); ++c) {
    if (means[c] <= 0 || means[c] >= 1) continue;
    logits[c] = std::log(means[c]) - std::log1p(-means[c]);
    ++varying;
  }
  entropy = IndependentEntropy(means) + varying / (2 * effective);
  least_error = std::sqrt(varying / 2) / effective;
  for (size_t r = 0; r < rows.rows(); ++r) {
    ForEachOne(rows.view().row(r), [&](size_t c) { surprises[r] -= logits[c]; });
  }
}

bool RowInformation::reliable() const {
  constexpr double kMostUnseen = 0.1;
  constexpr double kMostDoubt = 0.25;  // Of the multi-information, or of a tenth of a nat.
  return unseen <= kMostUnseen &&
         doubt <= kMostDoubt * std::max(information.multi_information.value, 0.1);
}

RowInformation InformationOf(const Observations& rows, std::span<const double> log_p) {
  const std::vector<double> shares = RowShares(rows);
  const double effective = EffectiveRows(rows);
  const IndependentColumns apart(rows.values, MeansOf(WeighColumns(rows)), effective);
  RowInformation result{.unseen = 1 / effective};
  std::vector<double> surprises(rows.rows());
  std::vector<double> gains(rows.rows());
  const RowGroups states(rows);
  for (size_t g = 0; g < states.size(); ++g) {
    const std::span<const size_t> members = states[g];
    const auto count = static_cast<double>(members.size());
    double share = 0;
    double squares = 0;
    for (const size_t r : members) {
      share += shares[r];
      squares += Square(shares[r]);
    }
    // Unequal weights within a state raise its bias by their design effect.
    const double design = count * squares / Square(share);
    const double surprise =
        design * (std::log(count) - GrassbergerLog(members.size())) - std::log(share);
    for (const size_t r : members) {
      surprises[r] = surprise;
      gains[r] = apart.surprises[r] - surprise;
    }
    if (members.size() > 1) continue;
    // A state expected z times costs p E1(2 z), and is seen just once with chance z exp(-z). So
    // each that is stands for at most ln(1 + 1 / (2 z)) of its share.
    result.unseen += share;
    result.doubt += share * Softplus(-log_p[members[0]] - std::log(2 * effective));
  }
  // The frequencies' own noise, of second order, remains where all states are equally likely.
  const double rest =
      std::hypot(std::sqrt(static_cast<double>(states.size())) / effective, result.doubt / 2);
  const double entropy = WeightedMean(rows, surprises) + result.doubt / 2;
  result.information = {
      {entropy, std::hypot(WeightedMeanError(rows, surprises), rest)},
      {apart.entropy, std::hypot(WeightedMeanError(rows, apart.surprises), apart.least_error)},
      {apart.entropy - entropy, std::hypot(WeightedMeanError(rows, gains), rest)}};
  return result;
}

}  // namespace boltzlab
