#include "experiments/harness/pooling.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/math.h"

namespace boltzlab {
namespace {

// Of one draw, around the mean of both runs.
double JointVariance(const MeanPair& means) {
  double squares = 0;
  for (const ReplicatePair& error : means.errors) {
    squares += Square(error.run) + Square(error.reference);
  }
  return squares * (means.count - 1) / 2 + Square(means.run - means.reference) / 4 +
         Square(means.least_sd);
}

struct Stratum {
  std::map<size_t, ReplicatePair> errors;  // Of the weighted sum, by replicate.
  double least_variance = 0;
  double fewest_draws = HUGE_VAL;

  void Add(const MeanPair& means, double share) {
    for (const ReplicatePair& error : means.errors) {
      ReplicatePair& sum = errors[error.replicate];
      sum.run += share * error.run;
      sum.reference += share * error.reference;
    }
    least_variance += 2 * Square(share * means.least_sd) / means.count;
    fewest_draws = std::min(fewest_draws, means.count);
  }

  double Variance() const {
    double variance = 0;
    for (const auto& [replicate, sum] : errors) variance += Square(sum.run) + Square(sum.reference);
    return std::max(variance, least_variance);
  }
};

}  // namespace

MeanPair MeansOf(std::span<const ReplicatePair> values) {
  MeanPair means{.count = static_cast<double>(values.size())};
  for (const ReplicatePair& value : values) {
    means.run += value.run / means.count;
    means.reference += value.reference / means.count;
  }
  const double scale = 1 / std::sqrt(means.count * (means.count - 1));
  for (const auto& [replicate, run, reference] : values) {
    means.errors.push_back(
        {replicate, scale * (run - means.run), scale * (reference - means.reference)});
  }
  return means;
}

void ChooseWeights(std::span<MeanPair> means) {
  if (means.empty()) return;
  std::vector<double> variances;
  for (const MeanPair& pair : means) variances.push_back(JointVariance(pair));
  std::vector<double> sorted = variances;
  std::ranges::sort(sorted);
  const double typical = std::max(sorted[sorted.size() / 2], 1e-30);
  for (size_t i = 0; i < means.size(); ++i) {
    // A variance from few draws may be small by chance, so it is drawn towards the typical one.
    means[i].weight = means[i].count / (variances[i] + typical / means[i].count);
  }
}

PooledShift Pool(std::span<const MeanPair> means, std::span<const size_t> chosen) {
  double total_weight = 0;
  for (const size_t i : chosen) total_weight += means[i].weight;
  PooledShift shift;
  std::map<size_t, Stratum> strata;
  for (const size_t i : chosen) {
    const double share = means[i].weight / total_weight;
    shift.run += share * means[i].run;
    shift.reference += share * means[i].reference;
    strata[means[i].stratum].Add(means[i], share);
  }
  double variance = 0;
  for (const auto& [number, stratum] : strata) variance += stratum.Variance();
  // Satterthwaite's approximation. Both runs draw from one distribution, so their variances pool.
  double inverse = 0;
  for (const auto& [number, stratum] : strata) {
    const double share =
        variance > 0 ? stratum.Variance() / variance : 1 / static_cast<double>(strata.size());
    inverse += Square(share) / (2 * (stratum.fewest_draws - 1));
  }
  shift.se = std::sqrt(variance);
  shift.degrees_of_freedom = 1 / inverse;
  return shift;
}

}  // namespace boltzlab
