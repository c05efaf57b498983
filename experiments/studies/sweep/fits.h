// Collects the models that a task of the sweep needs, and fits them together and each only once.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_FITS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_FITS_H_

#include <cstddef>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "core/geometry/coordinates.h"
#include "core/learn/centred_likelihood.h"
#include "core/learn/small_models.h"

namespace boltzlab::sweep {

// What does not apply is left as it is here, so that changing it keeps a task's key.
struct Learner {
  size_t hidden = 0;
  // Of the starting weights: those of the hidden units, or all if there are none.
  double start_sd = 0;
  SmallCdOptions cd{.steps = 0};       // No steps for exact likelihood.
  CentredOptions exact{.penalty = 0};  // With hidden units.

  const char* name() const { return cd.steps == 0 ? "ml" : cd.persistent ? "pcd" : "cd"; }

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(hidden, start_sd, cd.steps, cd.batch, cd.rate, cd.sweeps, cd.persistent, exact.penalty,
            exact.steps);
  }
};

// Rows to be fitted.
struct TrainingSet {
  BitMatrix rows;
  Rng start;  // Draws the starting weights, which are alike in every model of these rows.
  StateTable distribution = EmpiricalDistribution(rows.States(), rows.columns());
};

class Fits {
 public:
  Fits(const Kernels& kernels, const Learner& learner) : kernels_(kernels), learner_(learner) {}

  // With the first `count` edges of `order`. Returns a ticket. `data` must outlive this object.
  size_t Request(const TrainingSet& data, std::span<const Edge> order, size_t count);
  // `rng` gives the random numbers of CD, which all fits share.
  void Run(Rng rng);

  StateTable LogP(size_t ticket) const;
  // By ticket: whether the likelihood has a finite maximum, the model's moments are within the
  // sampling error of its rows' (in root mean square), and it has learned from them.
  std::vector<bool> Converged();

 private:
  void Randomise(size_t ticket);
  void RunNewton();
  void RunFromPlainRbms();
  bool HasLearned(size_t ticket) const;

  Kernels kernels_;
  Learner learner_;
  std::map<std::pair<const TrainingSet*, std::vector<Edge>>, size_t> tickets_;
  std::vector<const TrainingSet*> data_;  // By ticket, as are the next two.
  std::vector<SmallModel> models_;
  std::vector<bool> finite_;
};

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_FITS_H_
