// Exact inference by variable elimination. The work grows with 2^treewidth and only linearly with
// the units. A plan depends on the edges alone, so one serves a whole fit.
//
// Messages wait on a stack until their parent takes them, so ln Z needs only a few tables at a
// time. Moments and samples visit the tables again in reverse. A large tree keeps the stack at a
// few checkpoints for that, and computes the segment between two of them a second time.
#ifndef BOLTZLAB_CORE_INFER_EXACT_ELIMINATION_H_
#define BOLTZLAB_CORE_INFER_EXACT_ELIMINATION_H_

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

struct EliminationOrder;

// Any number of threads may use one tree. `parameters` are in the order of the machine's.
class JunctionTree {
 public:
  // Nothing if `passes` answers are not Affordable, or one would hold too much memory.
  static std::optional<JunctionTree> Plan(const BoltzmannMachine& machine, double passes = 1);

  // Of one answer, in the budget's units.
  double cost() const { return cost_; }

  // ln Z. Unless `moments` is empty, it gets the mean of what each parameter multiplies.
  double LogPartition(const Context& context, std::span<const double> parameters,
                      std::span<double> moments = {}) const;

  // Independent states of all units. It sets any `log_z`, which it finds on the way.
  BitMatrix Sample(const Context& context, std::span<const double> parameters, size_t count,
                   Rng rng, double* log_z = nullptr) const;

  // The `count` most probable states of all units, or all if there are fewer, in no order.
  BitMatrix MostProbable(const Context& context, std::span<const double> parameters,
                         size_t count) const;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  // Whether a unit goes by the sum of its two weights, or by the larger.
  enum class Semiring : uint8_t { kSum, kMax };

  // A neighbour that a unit has when its turn comes.
  struct Member {
    uint32_t unit = 0;
    uint32_t parameter = kNone;  // Of the edge to it, unless elimination made that edge.
  };

  // One unit's turn. Its tables have a bit for each member, the highest for the next to go: that
  // one's bucket is the parent, and its members include all the others.
  struct Bucket {
    uint32_t unit = 0;
    uint32_t width = 0;    // The number of members. A root has none.
    uint32_t subtree = 0;  // The number of buckets that lead to it, with itself.
    uint32_t mask = 0;     // The bits that the other members have in the parent's tables.
    size_t first_member = 0;
    size_t fields = 0;   // Where its fields are, among those of its segment.
    size_t message = 0;  // Where its message goes on the stack. It replaces those of its children,
    size_t top = 0;      // which end here.

    size_t size() const { return size_t{1} << width; }
  };

  JunctionTree() = default;
  std::vector<uint32_t> Arrange(const EliminationOrder& order);
  void Connect(const BoltzmannMachine& machine, std::span<const uint32_t> places);
  double DivideIntoSegments(double entries);

  std::span<const Member> MembersOf(const Bucket& bucket) const {
    return std::span(members_).subspan(bucket.first_member, bucket.width);
  }
  template <class Visit>
  void ForEachChild(size_t parent, Visit visit) const;

  // Sets the fields of bucket t, which are the log odds of its unit given its members, and its
  // message, which is ln of the sum over that unit and its subtree. A root returns that instead.
  double Eliminate(const Context& context, std::span<const double> parameters, size_t t,
                   double* fields, double* stack, Semiring semiring = Semiring::kSum) const;
  // Calls visit(first bucket, end, fields) for each segment, from the last. Returns ln Z.
  template <class Visit>
  double ForEachSegmentBackward(const Context& context, std::span<const double> parameters,
                                Visit visit, Semiring semiring = Semiring::kSum) const;
  void Marginalise(const Context& context, size_t t, double* fields, double* stack,
                   std::span<double> moments) const;
  void DrawUnits(size_t first, size_t end, const double* chances, Rng rng,
                 MutableBitRows rows) const;

  std::vector<Bucket> buckets_;  // In postorder: each subtree is a run that ends with its root.
  std::vector<Member> members_;
  std::vector<size_t> segments_;  // The first bucket of each, and then the number of buckets.
  size_t stack_size_ = 0;
  size_t segment_size_ = 0;
  size_t widest_size_ = 0;
  size_t parameters_ = 0;
  double cost_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_EXACT_ELIMINATION_H_
