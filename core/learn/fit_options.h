// What a person may ask of a fit, with the defaults. workflow/fit_options.h gives each member its
// help and range, and each learner and selector lists those that it reads.
#ifndef BOLTZLAB_CORE_LEARN_FIT_OPTIONS_H_
#define BOLTZLAB_CORE_LEARN_FIT_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/data/edge.h"

namespace boltzlab {

struct FitOptions {
  std::string select;  // Empty for the default, which depends on `hidden`.
  uint64_t hidden = 0;
  std::string learner = "auto";
  // The fit maximises the mean log-likelihood less l2 / 2 times the sum of the squared weights.
  std::optional<double> l2;
  double alpha = 0.05;
  double gamma = 0.25;
  std::string rule = "and";
  bool refit = false;
  uint64_t folds = 5;
  uint64_t candidates = 10;
  std::optional<double> rate;
  std::optional<uint64_t> epochs;
  uint64_t batch = 64;
  uint64_t bootstrap = 0;
  uint64_t seed = 0;
  // Edges among the variables, in order, to be fitted instead of chosen ones.
  std::optional<std::vector<Edge>> graph;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(select, hidden, learner, l2, alpha, gamma, rule, refit, folds, candidates, rate, epochs,
            batch, bootstrap, seed, graph);
  }
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_FIT_OPTIONS_H_
