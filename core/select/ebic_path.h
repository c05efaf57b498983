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

#include "core/learn/lasso.h"
#include "core/model/machine.h"
#include "core/select/l1_ebic.h"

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

// Which of glmnet's values of lambda a path visits, and where it ends. It strides over a steep
// start, and over an end where most inputs have a weight, the loss hardly falls, and the EBIC is
// well beaten.
class PathWalk {
 public:
  // How far the EBIC of a rough fit may be from that of the converged one, in prices of a weight.
  static constexpr double kRoughness = 1.5;

  struct Problem {
    double rows = 0;
    size_t inputs = 0;
    double null_loss = 0;
    double largest_lambda = 0;
    double price = 0;
    double patience = 0;
  };

  explicit PathWalk(const Problem& problem);

  bool done() const { return step_ >= kLambdas; }
  double lambda() const { return lambda_; }
  // Whether a single step is too few for this lambda.
  bool delicate() const { return delicate_; }
  size_t fits() const { return fits_; }

  double Ebic(double loss, size_t weights) const;
  double Explained(double loss) const { return 1 - loss / problem_.null_loss; }
  // The same, or 0 if the fit could be one of chance.
  double SurelyExplained(double loss, size_t weights) const;
  // Whether a rough fit with this EBIC is worse than one so far, even once both have converged.
  bool IsBeaten(double ebic) const { return ebic > least_ + kRoughness * problem_.price; }

  // Takes note of the fit at lambda(), and moves on.
  void Visit(double loss, size_t weights);

 private:
  // glmnet's defaults.
  static constexpr size_t kLambdas = 100;
  static constexpr size_t kFewestLambdas = 5;
  static constexpr double kMostExplained = 0.999;
  static constexpr double kLeastRise = 1e-5;

  void MoveOn();

  Problem problem_;
  double least_;
  double explained_ = 0;
  double lambda_ = 0;
  size_t step_ = 0;
  size_t stride_ = 1;
  size_t fits_ = 1;
  bool delicate_ = false;
};

// The inputs of `lasso` must rise. The path ends before a weight is larger than `most_weight`.
NodeFit FollowPath(Lasso lasso, double price, double patience, double most_weight = HUGE_VAL);

// The edges that the options' rule keeps, with the mean of their two weights.
BoltzmannMachine Symmetrize(std::span<const NodeFit> nodes, const L1EbicOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_EBIC_PATH_H_
