// The tables that a permutation test fits. Moving rows between groups is fair only if nothing but
// the network tells the groups apart, so what else does is evened out, or warned of.
#ifndef BOLTZLAB_CORE_ANALYZE_EXCHANGE_H_
#define BOLTZLAB_CORE_ANALYZE_EXCHANGE_H_

#include <vector>

#include "core/analyze/groups.h"
#include "core/kernels/context.h"
#include "core/learn/fit_options.h"

namespace boltzlab {

class Exchange {
 public:
  // `groups` must outlive this.
  Exchange(const Context& context, const DataTable& data, const Groups& groups,
           const FitOptions& options, Diagnostics& diagnostics);

  // The rows of each group, as they are.
  const std::vector<Observations>& observed() const { return observed_; }
  // The same after a random permutation. A row takes its weight along.
  std::vector<Observations> Draw(Rng rng) const;

  // A group that lacks more cells gets a sparser network, and permuted groups, with even shares of
  // the gaps, would not. So if the shares differ, the missing cells are drawn once from a fit to
  // all groups, whole rows are moved, and each group gets its own gaps back.
  bool gaps_fixed() const { return gaps_fixed_; }

 private:
  const Groups& groups_;
  std::vector<Observations> observed_;
  Observations movable_;
  bool gaps_fixed_ = false;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_EXCHANGE_H_
