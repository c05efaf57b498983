// Anderson's acceleration of an iteration x <- g(x) (Walker and Ni, 2011). It finds the fixed point
// of one that creeps, or that swings from side to side.
#ifndef BOLTZLAB_CORE_SELECT_ANDERSON_H_
#define BOLTZLAB_CORE_SELECT_ANDERSON_H_

#include <span>
#include <vector>

namespace boltzlab {

class Anderson {
 public:
  // Replaces `point` by the next one to try. `image` is g(point), and `units` has the size of an
  // error that is as bad in each entry.
  void Advance(std::span<double> point, std::span<const double> image,
               std::span<const double> units);

 private:
  struct Trial {
    std::vector<double> point;
    std::vector<double> residual;
  };

  std::vector<Trial> trials_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_ANDERSON_H_
