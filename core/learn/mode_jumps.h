// Lets persistent chains cross between modes. A few long or odd rows pull up a mode that Gibbs
// sweeps never enter, so nothing pushes it down again, and it ends with nearly all of the mass.
//
// Scouts start from rows of the data, the odd ones most often, and take a few sweeps. Each then
// stands for a product of its conditionals. A jump is a Metropolis-Hastings step that proposes from
// the mixture of those and of independent columns, so it leaves the model's distribution as it is.
#ifndef BOLTZLAB_CORE_LEARN_MODE_JUMPS_H_
#define BOLTZLAB_CORE_LEARN_MODE_JUMPS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"
#include "core/learn/two_layers.h"

namespace boltzlab {

class ModeJumps {
 public:
  // `rows` must outlive it. `means` are their columns', strictly between 0 and 1.
  ModeJumps(const Kernels& kernels, const TwoLayers& shape, const BitMatrix& rows,
            std::span<const double> means);

  void Jump(const TwoLayers& model, Rng rng, MutableBitRows chains);

 private:
  void Scout(const TwoLayers& model, Rng rng);
  // ln of each state's weight in the model over its chance of being proposed.
  std::vector<double> LogRatios(const TwoLayers& model, BitRows states) const;

  Kernels kernels_;
  const BitMatrix& rows_;
  std::vector<size_t> oddest_;  // The rows, from the least likely under independent columns.
  std::vector<float> usual_logits_;
  BitMatrix scouts_;
  LayerSampler sampler_;
  size_t turn_ = 0;
  // A row for each component, of which the first is that of independent columns.
  Padded<float> logits_;
  Padded<float> logits_by_unit_;
  std::vector<double> offsets_;  // ln of its share times its chance of all zeros.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_MODE_JUMPS_H_
