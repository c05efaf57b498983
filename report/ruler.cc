#include "report/ruler.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "report/lettering.h"

namespace boltzlab {
namespace {

constexpr double kTickSize = 10;
constexpr double kLeastSpacing = 24;

// The least of 1, 2 or 5 times a power of ten that is no less than `least`.
double RoundStep(double least) {
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= least) return factor * decade;
  }
  return 10 * decade;
}

}  // namespace

void Extent::Include(double value) {
  if (!std::isfinite(value)) return;
  low = std::min(low, value);
  high = std::max(high, value);
}

Ruler::Ruler(Extent values, double from, double to, Axis axis)
    : low_(values.low), high_(values.high), from_(from), to_(to), axis_(std::move(axis)) {
  if (low_ > high_) {
    low_ = high_ = 0;
  } else if (axis_.log) {
    low_ = std::log10(low_);
    high_ = std::log10(high_);
  }
  if (high_ - low_ < 1e-12) high_ = low_ + 1;
  const double margin = 0.04 * (high_ - low_);
  low_ -= margin;
  high_ += margin;
}

double Ruler::operator()(double value) const {
  if (axis_.log) value = value > 0 ? std::log10(value) : low_;
  return std::lerp(from_, to_, std::clamp((value - low_) / (high_ - low_), 0.0, 1.0));
}

std::vector<double> Ruler::RoundNumbers(double spacing) const {
  const double least = (high_ - low_) * spacing / std::abs(to_ - from_);
  std::vector<double> ticks;
  const auto multiples = [&](double step, double low, double high) {
    const double first = std::ceil(low / step);
    for (int k = 0; (first + k) * step <= high; ++k) ticks.push_back((first + k) * step + 0.0);
  };
  if (!axis_.log) {
    multiples(std::max(RoundStep(least), axis_.whole ? 1.0 : 0.0), low_, high_);
  } else if (high_ - low_ < 1) {
    const double top = std::pow(10, high_);
    multiples(RoundStep(top - std::pow(10, high_ - least)), std::pow(10, low_), top);
  } else {
    multiples(std::ceil(least), low_ - 1, high_);
    for (const double exponent : std::exchange(ticks, {})) {
      for (const double factor : {1, 2, 5}) {
        if (factor == 1 || least < 0.4) ticks.push_back(factor * std::pow(10, exponent));
      }
    }
  }
  return ticks;
}

std::vector<std::pair<double, std::string>> Ruler::Ticks(double spacing) const {
  const std::vector<double> values = axis_.ticks.empty() ? RoundNumbers(spacing) : axis_.ticks;
  std::vector<std::pair<double, std::string>> ticks;
  for (size_t t = 0; t < values.size(); ++t) {
    const double place = axis_.log ? std::log10(values[t]) : values[t];
    if (place < low_ || place > high_) continue;
    ticks.emplace_back(values[t], axis_.names.empty()
                                      ? ReplaceAll(fmt::format("{:g}", values[t]), "-", "−")
                                      : axis_.names.at(t));
  }
  return ticks;
}

double Ruler::LabelWidth() const {
  double widest = 0;
  for (const auto& [tick, label] : Ticks(kLeastSpacing)) {
    widest = std::max(widest, TextWidth(label, kTickSize));
  }
  return widest;
}

void Ruler::DrawBelow(Canvas& canvas, const Box& area) const {
  double written_to = -HUGE_VAL;
  for (const auto& [tick, label] :
       Ticks(std::max({kLeastSpacing, LabelWidth() + 4, area.width() / 10}))) {
    const double x = (*this)(tick);
    const double half = TextWidth(label, kTickSize) / 2;
    if (x - half < written_to) continue;
    written_to = x + half;
    canvas.Stroke({{x, area.top}, {x, area.bottom}}, kGridPen);
    canvas.Stroke({{x, area.bottom}, {x, area.bottom + 3}}, {});
    canvas.Write({x, area.bottom + 11}, label, {.size = kTickSize});
  }
  canvas.Stroke({{area.left, area.bottom}, {area.right, area.bottom}}, {});
}

void Ruler::DrawLeftOf(Canvas& canvas, const Box& area) const {
  for (const auto& [tick, label] : Ticks(kLeastSpacing)) {
    const double y = (*this)(tick);
    canvas.Stroke({{area.left, y}, {area.right, y}}, kGridPen);
    canvas.Stroke({{area.left - 3, y}, {area.left, y}}, {});
    canvas.Write({area.left - 5, y}, label, {Anchor::kEnd, kTickSize});
  }
  canvas.Stroke({{area.left, area.top}, {area.left, area.bottom}}, {});
}

}  // namespace boltzlab
