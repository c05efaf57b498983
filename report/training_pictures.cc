#include "report/training_pictures.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/check.h"
#include "report/row_plots.h"

namespace boltzlab {
namespace {

using Image = std::vector<double>;  // From 0 for black to 1 for white.

Picture DrawImages(const std::vector<Image>& images, size_t width, const std::string& caption) {
  const auto count = static_cast<double>(images.size());
  const double aspect = static_cast<double>(images[0].size()) / static_cast<double>(width * width);
  const double columns = std::ceil(std::sqrt(count * aspect));
  const double gap = 6;
  const double across = (kFigureWidth - gap) / columns;
  const double down = (across - gap) * aspect + gap;
  Canvas canvas;
  for (double k = 0; const Image& image : images) {
    const Position corner{std::fmod(k, columns) * across, std::floor(k / columns) * down};
    canvas.Pixels(Box{gap, gap, across, down}.Moved(corner), width, image);
    ++k;
  }
  const double bottom = std::ceil(count / columns) * down + gap;
  canvas.Write({kFigureWidth / 2, bottom + kTextSize}, caption);
  return {canvas.Svg(bottom + 2 * kTextSize), caption};
}

}  // namespace

size_t ImageWidth(std::span<const uint64_t> shape, size_t variables) {
  const auto side = static_cast<size_t>(std::lround(std::sqrt(variables)));
  if (shape.empty()) return side * side == variables ? side : variables;
  if (shape.size() == 2 && shape[0] * shape[1] == variables) return shape[1];
  throw InputError({.code = "bad-option",
                    .option = "image-shape",
                    .message = fmt::format(
                        "must be a height and a width whose product is {}, the number of variables",
                        variables)});
}

Picture DrawFilters(const BoltzmannMachine& machine, size_t width) {
  const size_t n = machine.visible();
  const size_t units = machine.layers().empty() ? machine.hidden() : machine.layers()[0];
  if (units == 0) return NoticePicture("A model without hidden units has no filters.");
  std::vector<Image> filters(std::min(units, kMostImages), Image(n));
  for (size_t unit = n; Image & filter : filters) {
    for (size_t i = 0; i < n; ++i) filter[i] = machine.Weight(i, unit);
    const auto [least, most] = std::ranges::minmax(filter);
    for (double& pixel : filter) pixel = 0.5 + pixel / 2 / std::max({-least, most, 1e-9});
    ++unit;
  }
  return DrawImages(
      filters, width,
      fmt::format("The weights of {} of {} hidden units, each on its own scale: white "
                  "is positive, grey is 0 and black is negative.",
                  filters.size(), machine.hidden()));
}

Picture DrawSamples(const BitMatrix& rows, size_t width) {
  if (rows.rows() == 0) return NoticePicture("No rows were drawn.");
  std::vector<Image> images(std::min(rows.rows(), kMostImages), Image(rows.columns()));
  for (size_t r = 0; r < images.size(); ++r)
    ForEachOne(rows.view().row(r), [&](size_t i) { images[r][i] = 1; });
  return DrawImages(images, width, "Rows drawn from the model: white is 1.");
}

Picture PlotCurve(const ResultTable& curve) {
  if (curve.empty() || RowsOf(curve) == 0) return NoticePicture("The fit recorded no curve.");
  Panel panel{"", {.label = "step", .whole = true}, {"log-likelihood, nats a row"}};
  for (const char* rows : {"training", "validation"}) {
    Series series{rows, NthInk(panel.series.size())};
    for (size_t k = 0; const double mean : NumbersIn(curve, rows))
      series.points.push_back(At(NumbersIn(curve, "step")[k++], mean));
    if (!std::isnan(series.points[0].y.value)) panel.series.push_back(series);
  }
  const bool exact = std::ranges::count(NumbersIn(curve, "exact"), 0.0) == 0;
  return {DrawPanels({&panel, 1}, 1),
          std::string("The mean log-likelihood as the model learned.") +
              (exact ? "" : " It rests on estimates of ln Z that have no check.")};
}

}  // namespace boltzlab
