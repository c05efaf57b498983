// Exact inference by variable elimination on a min-fill order. The work grows with 2^treewidth and
// only linearly with the units. A plan depends on the edges alone, so one serves a whole fit.
#ifndef BOLTZLAB_CORE_INFER_ELIMINATION_H_
#define BOLTZLAB_CORE_INFER_ELIMINATION_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

// Any number of threads may use one tree. `parameters` are in the order of the machine's.
class JunctionTree {
 public:
  // Nothing if `passes` answers are not Affordable.
  static std::optional<JunctionTree> Plan(const BoltzmannMachine& machine, double passes = 1);

  // Of one answer, in the budget's units.
  double cost() const { return cost_; }

  // ln Z. Unless `moments` is empty, it gets the mean of what each parameter multiplies.
  double LogPartition(const Kernels& kernels, std::span<const double> parameters,
                      std::span<double> moments = {}) const;

  // Independent states of all units. It sets any `log_z`, which it finds on the way.
  BitMatrix Sample(const Context& context, std::span<const double> parameters, size_t count,
                   Rng rng, double* log_z = nullptr) const;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  // A neighbour that a unit has when its turn comes.
  struct Member {
    uint32_t unit = 0;
    uint32_t parameter = kNone;  // Of the edge to it, unless elimination made that edge.
  };

  // One unit's turn. Its tables have a bit for each member, the highest for the next to go: that
  // one's bucket is the parent, and its members include all the others.
  struct Bucket {
    uint32_t unit = 0;
    uint32_t width = 0;
    uint32_t parent = kNone;
    uint32_t mask = 0;  // The bits that the other members have in the parent's tables.
    size_t first_member = 0;
    size_t first_entry = 0;

    size_t size() const { return size_t{1} << width; }
    std::span<double> In(std::vector<double>& tables) const {
      return {&tables[first_entry], size()};
    }
  };

  struct Tables {
    std::vector<double> fields;    // The log odds of each bucket's unit, given its members.
    std::vector<double> messages;  // ln of the sum over that unit and those that went before.
    double log_z = 0;
  };

  JunctionTree() = default;
  void Connect(const BoltzmannMachine& machine);
  std::span<const Member> MembersOf(const Bucket& bucket) const {
    return std::span(members_).subspan(bucket.first_member, bucket.width);
  }
  Tables Collect(const Kernels& kernels, std::span<const double> parameters) const;

  std::vector<Bucket> buckets_;  // In the order of elimination.
  std::vector<Member> members_;
  size_t entries_ = 0;
  size_t parameters_ = 0;
  double cost_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_ELIMINATION_H_
