// An axis on a canvas: where a value falls, and round numbers to mark it with.
#ifndef BOLTZLAB_REPORT_RULER_H_
#define BOLTZLAB_REPORT_RULER_H_

#include <cmath>
#include <cstdint>
#include <vector>

#include "report/canvas.h"

namespace boltzlab {

// The least and the greatest of some finite values.
struct Extent {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void Include(double value);
};

// The least of 1, 2 or 5 times a power of ten that is no less than `least`.
double RoundStep(double least);

class Ruler {
 public:
  enum class Kind : uint8_t { kLinear, kWhole, kLogarithmic };

  // The values, and a little more, run from `from` to `to` on the canvas. On a logarithmic ruler
  // they must be positive.
  Ruler(Extent values, double from, double to, Kind kind = Kind::kLinear);

  // A value beyond the ends falls on the nearer one.
  double operator()(double value) const;

  // Grid lines over `area`, and the axis with its numbers along the bottom or the left.
  void DrawBelow(Canvas& canvas, const Box& area) const;
  void DrawLeftOf(Canvas& canvas, const Box& area) const;

 private:
  std::vector<double> Ticks(double spacing) const;

  double low_;  // Logarithms, if the ruler is logarithmic.
  double high_;
  double from_;
  double to_;
  Kind kind_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_RULER_H_
