// What a row leaves unknown in a deep machine is an RBM: the even layers, with the missing cells,
// on one side, and the odd layers on the other. These are the chains and the modes of such an RBM.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_BIPARTITE_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_BIPARTITE_H_

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

inline constexpr size_t kEvenSide = 0;
inline constexpr size_t kOddSide = 1;

template <class T>
using BySide = std::array<T, 2>;

struct Bipartite {
  // Into each side, with a row for each unit of the other.
  std::shared_ptr<const BySide<Padded<float>>> weights;
  BySide<std::vector<float>> biases;
};

// Independent units, at a fixed point of mean field.
struct MeanField {
  BySide<std::vector<float>> logits;
  double log_sum = 0;  // Of exp(logits' state), over all states.
  double bound = 0;    // ln Z of the RBM is at least this.
  size_t starts = 0;   // How many led to it.
};

// A mode whose bound is this many nats below the best is left to the chains to find.
inline constexpr double kLightMeanField = 8;

// Distinct fixed points, by falling bound.
struct MeanFields {
  std::vector<MeanField> heavy;
  std::vector<MeanField> light;
};

// It tries more starts until the points that were reached only once hold little of the weight,
// since that is about what the unseen ones hold (Good, 1953). Empty if there are too many for that.
MeanFields FindMeanFields(const Kernels& kernels, const Bipartite& rbm, Rng rng);

// Teams of Gibbs chains. Chain r starts from bases[r % bases.size()], so a team has one from each.
class BipartiteChains {
 public:
  // `rbm` and `bases` must outlive it.
  BipartiteChains(const Kernels& kernels, const Bipartite& rbm, std::span<const MeanField> bases,
                  size_t teams, Rng rng);

  // Anneals from the bases to the RBM (Neal, 2001), and returns ln of each chain's weight. A state
  // is shared out among the bases by their probabilities of it (Veach and Guibas, 1995), so the sum
  // of a team's weights estimates Z without bias, however the bases overlap.
  std::vector<double> Anneal(size_t steps);
  // Draws the odd side and then the even one, at an inverse temperature between base and RBM.
  void Sweep(float beta = 1);
  // Only sweeps of the RBM itself make sense afterwards.
  void Keep(std::span<const size_t> chains);

  const BitMatrix& states(size_t side) const { return states_[side]; }
  // The log odds with which the side was last drawn.
  const Padded<float>& logits(size_t side) const { return logits_[side]; }

 private:
  double LogProbability(const MeanField& base, size_t chain) const;

  Kernels kernels_;
  const Bipartite& rbm_;
  std::span<const MeanField> bases_;
  Rng rng_;
  BySide<BitMatrix> states_;
  BySide<Padded<float>> offsets_;  // The biases less the logits, with a row for each base.
  BySide<Padded<float>> excess_;   // The fields in the RBM, less the base's logits.
  BySide<Padded<float>> logits_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_BIPARTITE_H_
