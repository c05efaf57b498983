// The tables that a permutation test fits. What the null hypothesis leaves free, such as the
// groups' biases and their shares of missing cells, is kept much as it was observed.
#ifndef BOLTZLAB_CORE_ANALYZE_EXCHANGE_H_
#define BOLTZLAB_CORE_ANALYZE_EXCHANGE_H_

#include <vector>

#include "core/analyze/groups.h"
#include "core/analyze/swaps.h"
#include "core/kernels/context.h"

namespace boltzlab {

class Exchange {
 public:
  // With `own_biases`, the null hypothesis is only that the weights are equal.
  Exchange(const Context& context, const Observations& data, const Groups& groups, bool own_biases,
           Rng rng, Diagnostics& diagnostics);

  // The rows of each group after a random permutation. A row takes its weight along.
  std::vector<Observations> Draw(Rng rng) const;

  // A group that lacks more cells gets a sparser network, and permuted groups, with even shares of
  // the gaps, would not. So if the shares differ, each group gets its own gaps back. Otherwise a
  // row takes its gaps along.
  bool gaps_fixed() const { return gaps_fixed_; }

 private:
  BitMatrix missing_;
  bool gaps_fixed_;
  Observations movable_;  // With the missing cells drawn.
  Swaps swaps_;
  GroupRows observed_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_EXCHANGE_H_
