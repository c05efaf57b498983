// A guess at the Fisher matrix of a machine, from its moments alone, to precondition the
// likelihood.
//
// In 0/1 coding every weight is entangled with two biases. Take from each edge's statistic x_a x_b
// its regression on x_a and x_b: in a tree, what remains is uncorrelated with every other
// statistic. The guess is that this holds in any graph, and that the units are uncorrelated too.
#ifndef BOLTZLAB_CORE_LEARN_TREE_FISHER_H_
#define BOLTZLAB_CORE_LEARN_TREE_FISHER_H_

#include <span>
#include <vector>

#include "core/model/machine.h"

namespace boltzlab {

class TreeFisher {
 public:
  // `moments` are in the order of the machine's parameters. `floor` is added to each cell of each
  // edge's table, and `l2` to the curvature of each weight. The machine must outlive this.
  TreeFisher(const BoltzmannMachine& machine, std::span<const double> moments, double floor,
             double l2);

  // Multiplies `v` by the inverse of the guess, in place.
  void Solve(std::span<double> v) const;
  // The guess times `v`.
  std::vector<double> Times(std::span<const double> v) const;

 private:
  struct Slopes {
    double a = 0;
    double b = 0;
  };

  // Turns a gradient by the parameters into one by the coefficients of the residuals, with `sign`
  // -1, or back with +1.
  void ShiftWeights(double sign, std::span<double> v) const;
  // Turns parameters into those coefficients, with `sign` +1, or back with -1.
  void ShiftBiases(double sign, std::span<double> v) const;

  std::span<const Edge> edges_;
  size_t units_;
  std::vector<Slopes> slopes_;
  std::vector<double> variances_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_TREE_FISHER_H_
