// Sampling along the distance from one state, the origin.
//
// A pairwise model of rows that differ widely in their number of ones, such as documents, gets the
// long tail of that number from a light, crowded phase. Annealing passes it by, and a Gibbs chain
// takes thousands of sweeps to enter or leave it. But the distance is all that is slow. So springs
// hold chains at every distance, neighbours exchange their springs, and the overlaps of their
// histograms give each distance its weight (Torrie and Valleau, 1977; Sugita, Kitao and Okamoto,
// 2000).
//
// Teams of chains run apart. Half of them start from typical states and half from far ones, so a
// barrier that the distance does not describe shows as a disagreement, or as a chain that never
// comes home.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_UMBRELLA_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_UMBRELLA_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/sampling/population.h"
#include "core/infer/sampling/target.h"
#include "core/kernels/context.h"
#include "core/kernels/tethered.h"

namespace boltzlab {

// Distances from an origin, and which of them are near.
class Radius {
 public:
  // The origin has each unit at the value that `means` favours. Most of `typical` are near.
  Radius(std::span<const double> means, const BitMatrix& typical);

  const std::vector<uint8_t>& origin() const { return origin_; }
  uint32_t DistanceOf(const BitMatrix& states, size_t r) const;
  uint32_t farthest_near() const { return farthest_near_; }
  bool Near(const BitMatrix& states, size_t r) const {
    return DistanceOf(states, r) <= farthest_near_;
  }
  // Whether several springs would lie between the state and the near ones.
  bool Far(const BitMatrix& states, size_t r) const;

 private:
  std::vector<uint8_t> origin_;
  uint32_t origin_ones_ = 0;
  uint32_t farthest_near_ = 0;
};

struct Outliers {
  std::vector<double>
      means;         // They give the origin. If there are none, no umbrella is to be tried.
  BitMatrix states;  // Any that may be far.
};

// The rows' means, and the few rows that are farthest from those.
Outliers OutliersAmong(const BitMatrix& rows);

class Umbrella {
 public:
  // Of the run so far, without its first third.
  struct Findings {
    double log_near = 0;  // ln of the probability of the near states,
    double error = 0;     // and its standard error.
    bool sides_agree = false;
    size_t strays = 0;     // The far states whose chains have not yet been near.
    double effective = 0;  // The independent rows that it is worth, for the slowest variable.

    bool converged() const { return sides_agree && strays == 0; }
  };

  struct Readings {
    BitMatrix states;
    std::vector<double> shares;
  };

  // Its springs reach from the states that are typical of `population` to the farthest outlier.
  // Nothing if none is Far. `target` must outlive it.
  static std::optional<Umbrella> Over(const Target& target, const Population& population,
                                      const Outliers& outliers, Rng rng);

  // Runs until it has converged with that error, or seems stuck, or has spent `most_sweeps`.
  // Returns whether it is fit for use: it converged, or was on its way when a low cap stopped it.
  bool Converge(const Context& context, double error, double most_sweeps, Stage& stage);
  // Runs on until it is worth so many rows, or has spent `most_sweeps` in all.
  void Gather(const Context& context, double rows, double most_sweeps, Stage& stage);

  const Radius& radius() const { return radius_; }
  const Findings& findings() const { return findings_; }
  Readings Read() const;
  double spent() const { return static_cast<double>(sweeps_ * chains_.rows()); }

 private:
  Umbrella(const Target& target, Radius radius, const BitMatrix& typical, const BitMatrix& far,
           Rng rng);

  void Lengthen(const Context& context, Stage& stage);
  void Step(const Context& context);
  void Exchange(Rng rng);
  void Record();
  void Conclude();
  // How often the chains of these teams were at each distance.
  std::vector<double> Counts(size_t first_team, size_t end_team) const;
  // The mean of each unit in one team, given what a reading at each distance weighs.
  std::vector<double> Means(size_t team, std::span<const double> weights) const;

  struct Snapshot {
    BitMatrix states;
    std::vector<uint32_t> distances;
  };
  std::span<const Snapshot> Recent() const {
    return std::span(history_).subspan(history_.size() / 3);
  }

  const Target* target_;
  Radius radius_;
  Rng rng_;
  std::vector<Spring> ladder_;   // Of one team, by rising length.
  BitMatrix chains_;             // Team by team.
  std::vector<size_t> holders_;  // The chain at each rung of each team.
  std::vector<uint32_t> distances_;
  std::vector<uint8_t> astray_;
  size_t sweeps_ = 0;
  size_t gap_ = 4;  // Between snapshots, in sweeps.
  std::vector<Snapshot> history_;
  Findings findings_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_UMBRELLA_H_
