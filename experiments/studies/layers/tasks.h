// The fits that are compared, and how each is scored.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_LAYERS_TASKS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_LAYERS_TASKS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "core/data/bit_matrix.h"
#include "experiments/harness/graph.h"
#include "experiments/harness/table.h"

namespace boltzlab::layers {

TableSchema Schema();

// A way to choose edges. "cif", "rand" and "weight" keep a share of each layer's; "narrow" has that
// share of the lowest layer's units, and so as many edges; "htest" keeps those that pass the test,
// and "full" all.
struct Arm {
  std::string name;
  double level = 1;  // The share, or for "htest" alpha.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(name, level);
  }
};

std::vector<Arm> ArmsFor(const std::vector<double>& shares, double alpha);

struct Comparison {
  std::string data;  // "jeffreys" or "deep" for a kind of target, or "mnist".
  std::vector<size_t> layers;
  size_t rows = 0;  // To train on.
  size_t steps = 0;
  size_t replicate = 0;
  std::vector<Arm> arms;  // They share their random numbers.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(data, layers, rows, steps, replicate, arms);
  }
};

// Each arm is pre-trained once, and then finished both stochastically and by exact likelihood.
Table CompareOnTarget(TaskContext context, const Comparison& comparison);

struct MnistComparison : Comparison {
  size_t scored_rows = 0;
  double effort = 0;  // As in InferOptions.

  template <class Archive>
  void Serialize(Archive& archive) {
    Comparison::Serialize(archive);
    archive(scored_rows, effort);
  }
};

Table CompareOnMnist(TaskContext context, const MnistComparison& comparison,
                     const BitMatrix& training, const BitMatrix& test);

}  // namespace boltzlab::layers

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_LAYERS_TASKS_H_
