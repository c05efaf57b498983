// A machine as the kernels of training read it. Its units are split in two:
//
// - The summed units are hidden ones with no edges among them, so they have a closed form given
//   the others. They are the hidden units of an RBM, and the odd layers of a deep machine.
// - The sampled units are the variables, followed by the remaining hidden units.
//
// Every machine is then an RBM with lateral edges among its sampled units, and the even layers of
// a deep machine are columns that every row lacks.
#ifndef BOLTZLAB_CORE_LEARN_SPLIT_MACHINE_H_
#define BOLTZLAB_CORE_LEARN_SPLIT_MACHINE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"
#include "core/kernels/sparse_layer.h"
#include "core/model/machine.h"

namespace boltzlab {

// States of the sampled units, and what SplitMachine has last found for them.
struct StateBatch {
  BitMatrix states;
  Padded<float> means;  // Of the summed units, given the states.
  BitMatrix summed;     // A draw of the summed units.
  // Room for work.
  Padded<float> fields;
  BitMatrix transposed;
};

class SplitMachine {
 public:
  // The parameters, or a gradient by them.
  enum Part : uint8_t { kSampledBias, kSummedBias, kBetween, kLateral };
  using Parts = std::array<Padded<float>, 4>;

  SplitMachine(const Kernels& kernels, const BoltzmannMachine& machine);

  const Kernels& kernels() const { return kernels_; }
  size_t sampled() const { return parts_[kBetween].rows(); }
  size_t summed() const { return parts_[kBetween].columns(); }
  size_t parameters() const { return places_.size(); }
  Parts& parts() { return parts_; }

  // Both are in the order of the machine's own parameters.
  void SetParameters(std::span<const double> parameters);
  void Gather(const Parts& parts, std::span<double> values) const;
  // The columns of the sampled units, from states of all units.
  BitMatrix SampledOf(BitMatrix states) const;
  // Null if every pair of a sampled and a summed unit has an edge.
  const Padded<float>* between_mask() const {
    return between_mask_.rows() > 0 ? &between_mask_ : nullptr;
  }
  // The edges among the sampled units, by their places among these.
  const std::vector<Edge>& lateral_edges() const { return lateral_edges_; }
  float Lateral(const Parts& parts, size_t edge) const;
  void SetLateral(size_t edge, float weight);

  // Finds the means of the summed units, and draws these units if there is an `rng`.
  void InferSummed(StateBatch& batch, Rng* rng) const;
  // Finds ln of each state's probability times Z, and leaves the summed units' log odds in the
  // place of their means. ActivateSummed then does the rest of InferSummed.
  void FindLogMasses(StateBatch& batch, std::span<double> log_masses) const;
  void ActivateSummed(StateBatch& batch, Rng* rng) const;
  // Sets `batch.fields` to the sampled units' log odds, given the draw of the summed units and, if
  // `lateral`, the other sampled units.
  void FindFields(StateBatch& batch, bool lateral = true) const;
  // A Gibbs sweep of the sampled units. The cells that are 1 in `held` keep their values.
  void SweepSampled(StateBatch& batch, Rng& rng, BitRows held = {}) const;
  // Adds `scale` times the difference of the statistics of `rows` and of as many of the `chains`.
  void AddGradient(StateBatch& rows, StateBatch& chains, float scale, Parts& sums) const;

 private:
  struct Place {
    Part part = kSampledBias;
    uint32_t row = 0;
    uint32_t column = 0;
  };

  bool dense_lateral() const { return lateral_mask_.rows() > 0; }
  void FindSummedFields(StateBatch& batch) const;
  void AddLateralInputs(BitRows states, Padded<float>& fields) const;

  Kernels kernels_;
  Parts parts_;
  std::vector<Place> places_;   // Of each of the machine's parameters.
  Padded<float> between_mask_;  // 1 for an edge; no rows if every pair has one.
  std::vector<Edge> lateral_edges_;
  // Many lateral edges are a symmetric matrix with a mask, and few are one row with links.
  Padded<float> lateral_mask_;
  SparseLinks links_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_SPLIT_MACHINE_H_
