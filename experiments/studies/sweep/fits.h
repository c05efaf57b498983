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
#include "experiments/harness/graph.h"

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

StateTable DistributionOf(const BitMatrix& rows);

class Fits {
 public:
  Fits(const TaskContext& context, const Learner& learner) : context_(context), learner_(learner) {}

  // With the first `count` edges of `order`. Returns a ticket. `rows` must outlive this object.
  size_t Request(const BitMatrix& rows, std::span<const Edge> order, size_t count);
  void Run();

  StateTable LogP(size_t ticket) const;
  // Whether the likelihood has a finite maximum, and the model's moments are within the sampling
  // error of its rows' (in root mean square).
  bool Converged(size_t ticket) const;

 private:
  BoltzmannMachine Start(BoltzmannMachine machine) const;
  void RunNewton();
  void RunFromPlainRbms();

  TaskContext context_;
  Learner learner_;
  std::map<std::pair<const BitMatrix*, std::vector<Edge>>, size_t> tickets_;
  std::vector<SmallModel> models_;
  std::vector<bool> finite_;
};

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_FITS_H_
