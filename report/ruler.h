// An axis on a canvas: where a value falls, and round numbers to mark it with.
#ifndef BOLTZLAB_REPORT_RULER_H_
#define BOLTZLAB_REPORT_RULER_H_

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "report/figure.h"

namespace boltzlab {

// The least and the greatest of some finite values.
struct Extent {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void Include(double value);
};

class Ruler {
 public:
  // The values, and a little more, run from `from` to `to` on the canvas. On a logarithmic ruler
  // they must be positive.
  Ruler(Extent values, double from, double to, Axis axis = {});

  // A value beyond the ends falls on the nearer one.
  double operator()(double value) const;

  // Grid lines over `area`, and the axis with its numbers along the bottom or the left.
  void DrawBelow(Canvas& canvas, const Box& area) const;
  void DrawLeftOf(Canvas& canvas, const Box& area) const;

  // That of the widest label that DrawLeftOf writes.
  double LabelWidth() const;

 private:
  // Each tick's value and label. Automatic ones are at least `spacing` apart on the canvas.
  std::vector<std::pair<double, std::string>> Ticks(double spacing) const;
  std::vector<double> RoundNumbers(double spacing) const;

  double low_;  // Logarithms, if the ruler is logarithmic.
  double high_;
  double from_;
  double to_;
  Axis axis_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_RULER_H_
