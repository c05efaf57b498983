// The tasks of the sweep. Each takes a block of targets, so that it has enough fits to fill the
// kernels' lanes. Targets and samples are cheap, so each task draws them again from the run's seed.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_TASKS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_TASKS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "experiments/harness/graph.h"
#include "experiments/harness/table.h"
#include "experiments/studies/sweep/fits.h"

namespace boltzlab::sweep {

TableSchema MethodsSchema(const std::string& name);
TableSchema CurvesSchema(const std::string& name);
TableSchema TargetsSchema(const std::string& name);

// No block reaches across a multiple of this.
inline constexpr size_t kTargetsInABlock = 10;

struct Block {
  std::string family;  // Such as "vbm/n10". With the seed and a number, it names a target.
  uint64_t seed = 0;
  size_t variables = 0;
  bool sparse = false;  // Whether a target is a sparse machine, and not from the Jeffreys prior.
  size_t first = 0;
  size_t end = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(family, seed, variables, sparse, first, end);
  }
};

// A task leaves at its default what it does not read, so that changing it keeps the task's key.
struct Work {
  Block block;
  Learner learner;
  std::vector<size_t> samples;
  double alpha = 0;
  size_t curve_steps = 0;  // From no confidence kept to all of it.
  size_t folds = 0;
  size_t candidates = 0;
  std::string score;  // One of HeldOutScores.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(block, learner, samples, alpha, curve_steps, folds, candidates, score);
  }
};

// Replicates are added to the methods, and to the curves, at each sample size apart. These name
// those sources of evidence.
std::string MethodsAt(double samples);
std::string CurvesAt(double samples);

// The sources that still want replicates. A task has at most one such input, and does nothing for
// the sample sizes that it leaves out.
using Wanted = std::vector<std::string>;

// The KL of the best possible VBM and of the uniform distribution.
Table DescribeTargets(TaskContext context, const Block& block);
// All edges, no edges and CIF-Htest.
Table FitDirectly(TaskContext context, const Work& work, const std::vector<Wanted>& wanted);
// Rand-CV and CIF-CV.
Table CrossValidate(TaskContext context, const Work& work, const std::vector<Wanted>& wanted);
Table TraceCurves(TaskContext context, const Work& work, const std::vector<Wanted>& wanted);

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_TASKS_H_
