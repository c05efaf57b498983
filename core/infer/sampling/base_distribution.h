// The distribution that annealing starts from: in each block, a mixture with a component for each
// mode that the block has. Whatever it is, the estimates are unbiased; the nearer it is to the
// model, the smaller their variance.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_BASE_DISTRIBUTION_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_BASE_DISTRIBUTION_H_

#include <span>
#include <vector>

#include "core/data/bit_matrix.h"
#include "core/infer/sampling/annealing_options.h"
#include "core/infer/sampling/modes.h"
#include "core/kernels/anneal.h"

namespace boltzlab {

class BaseDistribution {
 public:
  BaseDistribution() = default;
  // Independent units with these means.
  explicit BaseDistribution(std::vector<double> means);
  // `row_means` are the units' means near the known rows, or empty.
  BaseDistribution(const CompiledModel& model, const std::vector<Units>& blocks,
                   std::span<const Mode> modes, std::span<const double> row_means,
                   const AnnealingOptions& options);

  // Whether some block has so many modes that the search is unlikely to have found them all.
  bool rugged() const { return rugged_; }
  // For the kernel. Each block gets its part of each of the one-hot `groups`.
  std::vector<BlockMixture> Mixtures(std::span<const OneHotGroup> groups = {}) const;
  // One step of EM towards the states, weighted by the exponentials of `log_weights`.
  void Refit(const BitMatrix& states, std::span<const double> log_weights,
             const AnnealingOptions& options);
  // Gives the mode a component with a fair share in every block.
  void Cover(const Mode& mode, const AnnealingOptions& options);

 private:
  // A broad component takes the states that lie in no listed mode. A fixed one keeps its means.
  enum class Kind : uint8_t { kMode, kBroad, kFixed };

  struct Component {
    std::vector<double> means;  // Of the block's units.
    double share = 1;
    Kind kind = Kind::kMode;
    double least_share = 0;
  };

  struct Block {
    Units units;
    std::vector<Component> components;

    std::vector<double> Own(std::span<const double> means) const;
    // The component that has about these means, or null.
    Component* Find(const std::vector<double>& means);
    BlockMixture Mixture() const;
    void Refit(const BitMatrix& states, std::span<const double> shares, double reserve,
               const AnnealingOptions& options);
  };

  std::vector<Block> blocks_;
  bool rugged_ = false;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_BASE_DISTRIBUTION_H_
