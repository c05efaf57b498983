// The tasks of one replicate of the sweep. Each has enough fits to fill the CD kernel's lanes:
//
//   DrawReplicate -> RankEdges -> CrossValidate (one for each sample size) -> EvaluateMethods
//                              -> EvaluateCurves
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_TASKS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_TASKS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "core/data/bit_matrix.h"
#include "core/geometry/coordinates.h"
#include "core/select/confidence.h"
#include "experiments/harness/graph.h"
#include "experiments/harness/table.h"
#include "experiments/studies/sweep/fits.h"

namespace boltzlab::sweep {

TableSchema MethodsSchema(const std::string& name);
TableSchema CurvesSchema(const std::string& name);
TableSchema TargetsSchema(const std::string& name);

struct Design {
  size_t variables = 0;
  size_t replicate = 0;
  std::vector<size_t> samples;
  bool sparse = false;  // Whether the target is a sparse machine, and not from the Jeffreys prior.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(variables, replicate, samples, sparse);
  }
};

struct Replicate {
  Design design;
  StateTable target;
  std::vector<BitMatrix> samples;  // One for each size.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(design, target, samples);
  }
};

// Of one sample.
struct Orders {
  Ranking all_rows;
  std::vector<std::vector<Edge>> by_fold;  // By confidence on the fold's training rows.
  std::vector<Edge> random;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(all_rows, by_fold, random);
  }
};

// A learner, and what one task needs besides.
template <class Detail>
struct TaskOptions {
  Learner learner;
  Detail detail;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(learner, detail);
  }
};

struct Validation {
  size_t sample = 0;
  std::vector<size_t> sizes;  // The numbers of edges to try.
  std::string score;          // One of HeldOutScores.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(sample, sizes, score);
  }
};

// What cross-validation picked for one sample.
struct Picked {
  size_t cif = 0;
  size_t random = 0;
  size_t fits = 0;  // That it took for either order.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(cif, random, fits);
  }
};

struct Curves {
  std::vector<size_t> samples;
  size_t steps = 0;  // From no confidence kept to all of it.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(samples, steps);
  }
};

Replicate DrawReplicate(TaskContext context, const Design& design);
// The KL of the best possible VBM and of the uniform distribution.
Table DescribeTarget(TaskContext context, const Design& design, const Replicate& data);
std::vector<Orders> RankEdges(TaskContext context, const size_t& folds, const Replicate& data);
Picked CrossValidate(TaskContext context, const TaskOptions<Validation>& options,
                     const Replicate& data, const std::vector<Orders>& orders);
Table EvaluateMethods(TaskContext context, const TaskOptions<double>& alpha, const Replicate& data,
                      const std::vector<Orders>& orders, const std::vector<Picked>& picked);
Table EvaluateCurves(TaskContext context, const TaskOptions<Curves>& options, const Replicate& data,
                     const std::vector<Orders>& orders);

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_TASKS_H_
