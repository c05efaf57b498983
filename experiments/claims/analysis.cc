#include "experiments/claims/analysis.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/check.h"

namespace boltzlab {

Draws ByReplicate(const Table& rows, std::string_view column) {
  std::map<double, std::vector<double>> groups;
  for (size_t r = 0; r < rows.size(); ++r) {
    groups[rows.Number(r, "replicate")].push_back(rows.Number(r, column));
  }
  Draws draws;
  for (const auto& [replicate, values] : groups) draws.push_back(MomentsOf(values).mean);
  return draws;
}

Draws Minus(Draws a, const Draws& b) {
  Require(a.size() == b.size(), "cannot pair {} replicates with {}", a.size(), b.size());
  std::ranges::transform(a, b, a.begin(), std::minus());
  return a;
}

Draws Scaled(Draws draws, double factor) {
  for (double& draw : draws) draw *= factor;
  return draws;
}

Interval MeanOf(const Table& rows, std::string_view column) {
  return MeanInterval(ByReplicate(rows, column));
}

Draws Contrast(const Table& rows, std::string_view column, std::string_view key, const Cell& a,
               const Cell& b) {
  return Minus(ByReplicate(rows.Where({{key, a}}), column),
               ByReplicate(rows.Where({{key, b}}), column));
}

Moments FromError(double mean, double se, double count) {
  return {mean, se * std::sqrt(count), static_cast<size_t>(count)};
}

std::vector<double> Levels(const Table& rows, std::string_view column) {
  std::vector<double> levels;
  for (const Cell& cell : rows.Distinct(column)) levels.push_back(cell.number());
  std::ranges::sort(levels);
  return levels;
}

std::vector<Point> Along(const Table& rows, std::string_view x,
                         const std::function<Interval(const Table& level)>& y) {
  std::vector<Point> points;
  for (const double level : Levels(rows, x)) points.push_back({level, y(rows.Where({{x, level}}))});
  return points;
}

std::vector<Point> MeansAlong(const Table& rows, std::string_view x, std::string_view column) {
  return Along(rows, x, [&](const Table& level) { return MeanOf(level, column); });
}

Series ReferenceLine(std::string label, Ink ink, const std::vector<double>& xs, double y) {
  return {std::move(label), ink, Mark::kDashed, {At(xs.at(0), y), At(xs.back(), y)}};
}

Table InnerRatios(const Table& rows) {
  Table inner(rows.columns());
  for (size_t r = 0; r < rows.size(); ++r) {
    const Cell& ratio = rows.At(r, "ratio");
    if (ratio.is_number() && ratio.number() > 0 && ratio.number() < 1) inner.Add(rows.rows()[r]);
  }
  return inner;
}

Series MethodStyle::Draw(std::vector<Point> points, Mark mark) const {
  return {std::string(label), ink, mark, std::move(points)};
}

}  // namespace boltzlab
