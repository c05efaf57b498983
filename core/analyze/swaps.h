// Random rearrangements of rows among groups, each as likely as it would be under the null
// hypothesis: the conditional permutation test of Berrett, Wang, Barber and Samworth (2020).
//
// If the groups have equal weights and their own biases, the log odds of a row's group are linear
// in the row. Those odds are fitted, and pairs of rows then trade groups by them. With even odds
// this is plain permutation.
#ifndef BOLTZLAB_CORE_ANALYZE_SWAPS_H_
#define BOLTZLAB_CORE_ANALYZE_SWAPS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/analyze/groups.h"
#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"

namespace boltzlab {

class Swaps {
 public:
  // The odds allow for the sizes of clusters and the spread of survey weights and, with
  // `own_biases`, for the values of `rows`, which must then be complete. Throws InputError for
  // clusters that leave no valid test.
  Swaps(const Context& context, const Observations& rows, const Groups& groups, bool own_biases,
        Rng rng);

  GroupRows Observed() const { return RowsOf(observed_); }
  // Paired rows keep their person's position.
  GroupRows Draw(Rng rng) const { return RowsOf(Walk(hub_, rng)); }

  // Warns if a draw moves so few rows, or clusters, that the tests have little power.
  void WarnIfFew(bool clustered, Rng rng, Diagnostics& diagnostics) const;

 private:
  // The group of each unit. A unit is what moves whole: a row, or a cluster's rows in one group.
  using Arrangement = std::vector<uint8_t>;

  void FormUnits(const Observations& rows, const Groups& groups, bool split, Rng rng);
  bool ClustersDifferAlike(const Context& context, const Observations& rows, Rng rng) const;
  void FitOdds(const Context& context, const Observations& rows, bool own_biases);
  template <class Offset, class Visit>
  void ForEachPair(Offset offset, Visit visit) const;
  Arrangement Walk(Arrangement arrangement, Rng rng) const;
  GroupRows RowsOf(const Arrangement& arrangement) const;

  size_t groups_;
  std::vector<std::vector<size_t>> units_;
  // Units trade groups only within a block. Each person or cluster that spans groups is one, and
  // all other units form the last. These are the first unit of each, and then the end.
  std::vector<size_t> blocks_ = {0};
  std::vector<double> odds_;  // Units x groups.
  Arrangement observed_;
  // A walk away from the observed arrangement. Every draw starts here, which makes the draws and
  // the observed arrangement exchangeable even if the walks are too short to mix.
  Arrangement hub_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_SWAPS_H_
