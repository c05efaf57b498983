// Gibbs chains that follow a changing machine as a weighted population (Carbone, Hua, Coste and
// Vanden-Eijnden, 2023). When the parameters change, each chain's weight is multiplied by the
// change in its state's mass, which is its probability times Z. So modes keep their shares even if
// no chain crosses between them, and the mean weight estimates Z.
//
// Weights alone cannot see a mode that has no chain, and their errors add up. So whenever the
// chains are resampled, newcomers join them by multiple importance sampling (Veach and Guibas,
// 1995). Scouts start from rows of the data, and each stands for the product of its conditional
// distributions. The newcomers are drawn from the mixture of these, whose density is known.
//
// A rare kind of row, such as a long document, would often have no chain, and its mass could grow
// unseen. So the chains are resampled in strata, and a light stratum keeps chains of low weight
// (Huber and Kim, 1996). A state's stratum is the root of its surprise, rounded.
#ifndef BOLTZLAB_CORE_LEARN_WEIGHTED_CHAINS_H_
#define BOLTZLAB_CORE_LEARN_WEIGHTED_CHAINS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/weights.h"
#include "core/kernels/context.h"
#include "core/learn/split_machine.h"

namespace boltzlab {

struct WeightedChainOptions {
  // The chains are resampled when their effective number falls to this share of what it was, and at
  // the latest after so many steps.
  double least_effective_share = 0.6;
  size_t most_steps_unresampled = 4;
  size_t chains_for_each_scout = 8;
  double scout_survival = 0.5;  // The chance that a scout goes on to the next resampling.
  // A mode may lie far from every row. So this share of the scouts have random cells replaced, and
  // the next start from what a search of this breadth has found.
  double scrambled_share = 0.125;
  double explored_share = 0.25;
  size_t search_breadth = 16;
  double trust = 4;  // Newcomers, being few, stand for at most one part in so many of any mass.
  // This share of the chains is spread evenly over the strata. One with less than the least mass
  // gets fewer.
  double spread_share = 0.3;
  double least_mass = 1e-6;
};

class WeightedChains {
 public:
  // Gives `model` independent units with these `biases`, where chains can be drawn exactly. `rows`
  // are states of its sampled units. Both must outlive the chains, and the rows may change.
  WeightedChains(SplitMachine& model, std::span<const double> biases, const BitMatrix& rows,
                 size_t count, Rng rng, const WeightedChainOptions& options = {});

  // Follows a change of the model's parameters, and takes so many sweeps. Returns the length of the
  // step: the standard deviation of the change in ln p.
  double Advance(size_t sweeps = 1);
  // Takes the model to these parameters, in `steps` along a straight line.
  void AnnealTo(const Context& context, std::span<const double> parameters, size_t steps);
  // Searches `machine`, which is like the model, for modes. Scouts then start from those too.
  void Explore(const Context& context, const BoltzmannMachine& machine);
  // Takes so many sweeps in a model that has not changed, with one resampling before them.
  void Rest(size_t sweeps);
  // Puts these states, of equal weight, in the place of as many chains. ln Z stays as it is.
  void Replace(BitMatrix states);
  const BitMatrix& states() const { return chains_.states; }
  const std::vector<double>& shares() const { return shares_; }

  // As many states of equal weight as there are chains, from the model as it was at the last
  // Advance.
  StateBatch& sample() { return sample_; }
  // It is biased downwards if the changes depend on the samples.
  double log_z() const;

 private:
  void Sweep(size_t sweeps);
  void DrawSample();
  void RestartScout(size_t scout);
  void ResampleWithNewcomers();
  void ResampleByStrata(size_t count);

  SplitMachine& model_;
  const BitMatrix& rows_;
  WeightedChainOptions options_;
  Rng rng_;
  ProductDistribution independent_;  // A state's surprise is -ln of its probability here.
  std::vector<size_t> oddest_;       // The rows, from the least likely under independent columns.
  StateBatch chains_;
  std::vector<double> log_masses_;
  std::vector<double> log_weights_;
  std::vector<double> shares_;  // The weights, scaled to sum to 1.
  size_t steps_unresampled_ = 0;
  double effective_ = 0;  // The chains' effective number after the last resampling.
  BitMatrix explored_;
  StateBatch scouts_;
  StateBatch sample_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_WEIGHTED_CHAINS_H_
