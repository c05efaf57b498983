#include "report/ruler.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "report/lettering.h"

namespace boltzlab {
namespace {

constexpr double kTickSize = 10;

std::string TickText(double value) { return ReplaceAll(fmt::format("{:g}", value), "-", "−"); }

}  // namespace

double RoundStep(double least) {
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= least) return factor * decade;
  }
  return 10 * decade;
}

void Extent::Include(double value) {
  if (!std::isfinite(value)) return;
  low = std::min(low, value);
  high = std::max(high, value);
}

Ruler::Ruler(Extent values, double from, double to, Kind kind)
    : low_(values.low), high_(values.high), from_(from), to_(to), kind_(kind) {
  if (low_ > high_) {
    low_ = high_ = 0;
  } else if (kind == Kind::kLogarithmic) {
    // At least two powers of ten are marked.
    high_ = std::ceil(std::log10(high_));
    low_ = std::min(std::log10(low_), high_ - 1);
  }
  if (high_ - low_ < 1e-12) high_ = low_ + 1;
  const double margin = 0.04 * (high_ - low_);
  low_ -= margin;
  high_ += margin;
}

double Ruler::operator()(double value) const {
  if (kind_ == Kind::kLogarithmic) value = value > 0 ? std::log10(value) : low_;
  return std::lerp(from_, to_, std::clamp((value - low_) / (high_ - low_), 0.0, 1.0));
}

std::vector<double> Ruler::Ticks(double spacing) const {
  double step = RoundStep((high_ - low_) * spacing / std::abs(to_ - from_));
  if (kind_ != Kind::kLinear) step = std::max(step, 1.0);
  std::vector<double> ticks;
  for (auto n = static_cast<int64_t>(std::ceil(low_ / step));; ++n) {
    const double tick = static_cast<double>(n) * step;
    if (tick > high_) return ticks;
    ticks.push_back(kind_ == Kind::kLogarithmic ? std::pow(10, tick) : tick);
  }
}

void Ruler::DrawBelow(Canvas& canvas, const Box& area) const {
  double widest = 0;
  for (const double tick : Ticks(24))
    widest = std::max(widest, TextWidth(TickText(tick), kTickSize));
  for (const double tick : Ticks(std::max({24.0, widest + 4, area.width() / 10}))) {
    const double x = (*this)(tick);
    canvas.Stroke({{x, area.top}, {x, area.bottom}}, kGridPen);
    canvas.Stroke({{x, area.bottom}, {x, area.bottom + 3}}, {});
    canvas.Write({x, area.bottom + 11}, TickText(tick), {.size = kTickSize});
  }
  canvas.Stroke({{area.left, area.bottom}, {area.right, area.bottom}}, {});
}

void Ruler::DrawLeftOf(Canvas& canvas, const Box& area) const {
  for (const double tick : Ticks(24)) {
    const double y = (*this)(tick);
    canvas.Stroke({{area.left, y}, {area.right, y}}, kGridPen);
    canvas.Stroke({{area.left - 3, y}, {area.left, y}}, {});
    canvas.Write({area.left - 5, y}, TickText(tick), {Anchor::kEnd, kTickSize});
  }
  canvas.Stroke({{area.left, area.top}, {area.left, area.bottom}}, {});
}

}  // namespace boltzlab
