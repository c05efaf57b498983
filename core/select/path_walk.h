// Which of glmnet's values of lambda a lasso path visits, and where it ends. l1_ebic.h has the
// conventions. It strides over the end of the path, where most inputs have a weight, the loss
// hardly falls, and the EBIC is well beaten.
#ifndef BOLTZLAB_CORE_SELECT_PATH_WALK_H_
#define BOLTZLAB_CORE_SELECT_PATH_WALK_H_

#include <cstddef>

namespace boltzlab {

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

  bool done() const;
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

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_PATH_WALK_H_
