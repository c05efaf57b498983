// One variable's lasso path, the fit on it with the least EBIC, and the graph that all such fits
// give. l1_ebic.h has the conventions.
#ifndef BOLTZLAB_CORE_SELECT_EBIC_PATH_H_
#define BOLTZLAB_CORE_SELECT_EBIC_PATH_H_

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/model/machine.h"
#include "core/select/l1_ebic.h"
#include "core/select/lasso.h"

namespace boltzlab {

// The stages that the selectors report.
inline constexpr std::string_view kChoosingEdges = "choosing edges";
inline constexpr std::string_view kTestingEdges = "testing edges";

// A variable has nothing left to explain once its regression explains this share of its deviance.
inline constexpr double kSaturated = 0.9;

struct NodeFit {
  double intercept = 0;
  std::vector<uint32_t> inputs;  // Those with a weight, rising.
  std::vector<double> weights;
  double lambda = 0;
  // The share of its deviance that the fit explains, or 0 if the fit could be one of chance.
  double explained = 0;
  size_t fits = 0;
  bool converged = true;

  double WeightOf(uint32_t input) const;
};

// What the EBIC charges for one weight.
double PriceOfWeight(double rows, size_t inputs, double gamma);

// The inputs of `lasso` must rise. The path ends before a weight is larger than `most_weight`.
NodeFit FollowPath(LogisticLasso lasso, double price, double patience,
                   double most_weight = HUGE_VAL);

// The edges that the options' rule keeps, with the mean of their two weights.
BoltzmannMachine Symmetrize(std::span<const NodeFit> nodes, const L1EbicOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_EBIC_PATH_H_
