// What a search over machines tried, and the best that it found of each family.
#ifndef BOLTZLAB_CORE_WORKFLOW_TUNING_H_
#define BOLTZLAB_CORE_WORKFLOW_TUNING_H_

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "core/model/machine.h"

namespace boltzlab {

struct TuningTrial {
  size_t hidden = 0;
  size_t edges = 0;  // Among the variables.
  double l2 = 0;
  double edge_threshold = 0;  // As in learn/centred_descent.h; 0 if edges are not sought.
  bool forest = false;        // Whether its edges are those of learn/forest.h, fitted exactly.
  size_t steps = 0;           // Since it was a machine of independent variables.
  // Of the validation rows. The second is only found for the best of a path, and is cautious: see
  // CautiousLikelihood in tune.h.
  double pseudo_likelihood = 0;
  std::optional<double> likelihood;

  // "independent", "pairwise", "rbm" or "vrbm".
  std::string_view family() const {
    if (hidden == 0) return edges > 0 ? "pairwise" : "independent";
    return edges > 0 ? "vrbm" : "rbm";
  }

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(hidden, edges, l2, edge_threshold, forest, steps, pseudo_likelihood, likelihood);
  }
};

struct TuningFinalist {
  TuningTrial trial;
  BoltzmannMachine machine;
  double seconds = 0;  // The nominal CPU time of the paths that led to it.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(trial, machine, seconds);
  }
};

struct Tuning {
  std::vector<TuningTrial> trials;
  std::vector<TuningFinalist> finalists;  // One of each family, the simplest first.
  size_t best = 0;
  double budget = 0;  // Both in nominal CPU seconds.
  double spent = 0;
  size_t validation_rows = 0;
  // Whether those were taken from the data. The best finalist has then gone on to learn from them.
  bool held_out = false;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(trials, finalists, best, budget, spent, validation_rows, held_out);
  }
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_TUNING_H_
