// Gibbs chains that follow a changing machine as a weighted population (Carbone, Hua, Coste and
// Vanden-Eijnden, 2023). When the parameters change, each chain's weight is multiplied by the
// change in its state's mass, which is its probability times Z. So modes keep their shares even if
// no chain crosses between them, and the mean weight estimates Z.
//
// Weights alone cannot see a mode that has no chain, and their errors add up. So whenever the
// chains are resampled, newcomers join them by multiple importance sampling (Veach and Guibas,
// 1995). Scouts start from rows of the data, and each stands for the product of its conditional
// distributions. The newcomers are drawn from the mixture of these, whose density is known.
#ifndef BOLTZLAB_CORE_LEARN_WEIGHTED_CHAINS_H_
#define BOLTZLAB_CORE_LEARN_WEIGHTED_CHAINS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/context.h"
#include "core/learn/split_machine.h"

namespace boltzlab {

struct WeightedChainOptions {
  // The chains are resampled when their effective number falls below this share, and at the latest
  // after so many steps.
  double least_effective_share = 0.6;
  size_t most_steps_unresampled = 4;
  size_t chains_for_each_scout = 8;
  double scout_survival = 0.5;  // The chance that a scout goes on to the next resampling.
  // A mode may lie far from every row, so this share of the scouts have random cells replaced.
  double scrambled_share = 0.125;
};

class WeightedChains {
 public:
  // Gives `model` independent units with these `biases`, where chains can be drawn exactly. `rows`
  // are states of its sampled units. Both must outlive the chains, and the rows may change.
  WeightedChains(SplitMachine& model, std::span<const double> biases, const BitMatrix& rows,
                 size_t count, Rng rng, const WeightedChainOptions& options = {});

  // Follows a change of the model's parameters, and takes a sweep. Returns the length of the step:
  // the standard deviation of the change in ln p.
  double Advance();
  // Takes the model to these parameters, in `steps` along a straight line.
  void AnnealTo(const Context& context, std::span<const double> parameters, size_t steps);

  // As many states of equal weight as there are chains, from the model as it was at the last
  // Advance.
  StateBatch& sample() { return sample_; }
  // It is biased downwards if the changes depend on the samples.
  double log_z() const;

 private:
  void DrawSample();
  void RestartScout(size_t scout);
  void ResampleWithNewcomers();

  SplitMachine& model_;
  const BitMatrix& rows_;
  WeightedChainOptions options_;
  Rng rng_;
  std::vector<size_t> oddest_;  // The rows, from the least likely under independent columns.
  StateBatch chains_;
  std::vector<double> log_masses_;
  std::vector<double> log_weights_;
  std::vector<double> shares_;  // The weights, scaled to sum to 1.
  size_t steps_unresampled_ = 0;
  StateBatch scouts_;
  StateBatch sample_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_WEIGHTED_CHAINS_H_
