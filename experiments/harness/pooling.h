// One test of whether two runs differ, from many means that share their random draws.
//
// The test is on a weighted sum of the means' differences, and its error comes from how that sum
// varies between replicates, so any correlation among the rows of a replicate is allowed for. Each
// weight falls with the variance of both runs' values taken together. That is blind to which run a
// value is from, so choosing weights by the data costs no false alarms (Läuter, Biometrics 1996).
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_POOLING_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_POOLING_H_

#include <cstddef>
#include <span>
#include <vector>

namespace boltzlab {

// A number for each run, from one replicate.
struct ReplicatePair {
  size_t replicate = 0;
  double run = 0;
  double reference = 0;
};

// The means of one quantity in both runs.
struct MeanPair {
  size_t stratum = 0;  // Means of different strata are independent.
  double count = 0;    // Of draws in each run; at least two.
  double run = 0;
  double reference = 0;
  std::vector<ReplicatePair> errors;  // Their squares add up to the squared standard errors.
  double least_sd = 0;
  double weight = 1;
};

// Fills in the count, the means and the errors.
MeanPair MeansOf(std::span<const ReplicatePair> values);

void ChooseWeights(std::span<MeanPair> means);

struct PooledShift {
  double run = 0;  // The weighted means.
  double reference = 0;
  double se = 0;  // Of their difference.
  double degrees_of_freedom = 0;
};

// Of means[i] for each i in `chosen`.
PooledShift Pool(std::span<const MeanPair> means, std::span<const size_t> chosen);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_POOLING_H_
