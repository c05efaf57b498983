// The tasks of one replicate of the sweep. Each covers every sample size, which gives the CD kernel
// enough fits to fill its lanes:
//
//   DrawReplicate -> RankEdges -> ScoreFold (one for each fold) -> ChooseSizes -> EvaluateMethods
//                          -> EvaluateCurves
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

namespace boltzlab::sweep {

TableSchema MethodsSchema(const std::string& name);
TableSchema CurvesSchema(const std::string& name);
TableSchema TargetsSchema(const std::string& name);

struct Design {
  size_t variables = 0;
  size_t replicate = 0;
  std::vector<size_t> samples;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(variables, replicate, samples);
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

struct Learner {
  size_t hidden = 0;
  size_t steps = 0;  // Of CD-1; 0 for exact likelihood.
  size_t batch = 0;
  double rate = 0;

  const char* name() const { return steps > 0 ? "cd" : "ml"; }

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(hidden, steps, batch, rate);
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

struct FoldOptions {
  size_t fold = 0;
  std::vector<size_t> sizes;  // The numbers of edges to try.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(fold, sizes);
  }
};

// These run over the samples, and for each over CIF and then Rand.
using FoldScores = std::vector<std::vector<double>>;  // Held-out log-likelihood, by size.
using ChosenSizes = std::vector<size_t>;

inline constexpr size_t kCurveSteps = 10;

Replicate DrawReplicate(TaskContext context, const Design& design);
// The KL of the best possible VBM and of the uniform distribution.
Table DescribeTarget(TaskContext context, const Design& design, const Replicate& data);
std::vector<Orders> RankEdges(TaskContext context, const size_t& folds, const Replicate& data);
FoldScores ScoreFold(TaskContext context, const TaskOptions<FoldOptions>& options,
                     const Replicate& data, const std::vector<Orders>& orders);
ChosenSizes ChooseSizes(TaskContext context, const std::vector<size_t>& sizes,
                        const std::vector<FoldScores>& folds);
Table EvaluateMethods(TaskContext context, const TaskOptions<double>& alpha, const Replicate& data,
                      const std::vector<Orders>& orders, const ChosenSizes& chosen);
Table EvaluateCurves(TaskContext context, const TaskOptions<std::vector<size_t>>& samples,
                     const Replicate& data, const std::vector<Orders>& orders);

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_TASKS_H_
