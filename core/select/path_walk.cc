#include "core/select/path_walk.h"

#include <algorithm>
#include <cmath>

#include "core/select/ebic_path.h"

namespace boltzlab {
namespace {

// glmnet's defaults.
constexpr size_t kLambdas = 100;
constexpr size_t kFewestLambdas = 5;
constexpr double kMostExplained = 0.999;
constexpr double kLeastRise = 1e-5;

constexpr double kBeyondChance = 30;  // A fall of the EBIC.

}  // namespace

PathWalk::PathWalk(const Problem& problem) : problem_(problem), least_(Ebic(problem.null_loss, 0)) {
  MoveOn();
}

bool PathWalk::done() const { return step_ >= kLambdas; }

double PathWalk::Ebic(double loss, size_t weights) const {
  return 2 * problem_.rows * loss + problem_.price * static_cast<double>(weights);
}

double PathWalk::SurelyExplained(double loss, size_t weights) const {
  return Ebic(problem_.null_loss, 0) - Ebic(loss, weights) > kBeyondChance ? Explained(loss) : 0;
}

void PathWalk::Visit(double loss, size_t weights) {
  const double price = problem_.price;
  const double ebic = Ebic(loss, weights);
  const double rise = Explained(loss) - explained_;
  explained_ = Explained(loss);
  least_ = std::min(least_, ebic);
  ++fits_;
  const bool flat = explained_ > kMostExplained || rise < kLeastRise;
  if ((flat && fits_ >= kFewestLambdas) || ebic > least_ + problem_.patience * price) {
    step_ = kLambdas;
    return;
  }
  // The rows are all but separated, or a contender's path may end.
  delicate_ = explained_ > kSaturated || (!IsBeaten(ebic) && rise < 3 * kLeastRise);
  const double fall = 2 * problem_.rows * rise * problem_.null_loss;
  const bool spent = 2 * weights > problem_.inputs && fall < price / 2;
  stride_ = spent && !delicate_ && IsBeaten(ebic - price) ? 2 * stride_ : 1;
  MoveOn();
}

void PathWalk::MoveOn() {
  const double last_share = problem_.rows < static_cast<double>(problem_.inputs) ? 1e-2 : 1e-4;
  step_ += stride_;
  lambda_ =
      problem_.largest_lambda * std::pow(last_share, static_cast<double>(step_) / (kLambdas - 1));
}

}  // namespace boltzlab
