#include "experiments/claims/curve.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/base/text.h"

namespace boltzlab {
namespace {

std::string MostDisputed(const Judgement& claim) {
  std::map<std::string, SettingCounts> measures;
  for (const Trial& trial : claim.trials) {
    for (const Evidence& piece : trial.evidence) {
      SettingCounts& counts = measures[piece.measure];
      if (trial.admissible()) counts.Add(piece.outcome);
    }
  }
  return std::ranges::max_element(measures, {},
                                  [](const auto& entry) {
                                    const auto [in_favour, against, tried] = entry.second;
                                    return std::tuple(tried, std::min(in_favour, against), against);
                                  })
      ->first;
}

struct Dot {
  const Trial* trial;
  const Evidence* piece;
};

// The levels of the factors that vary, with those of one factor together.
std::vector<Choice> ChartRows(const std::vector<Dot>& dots) {
  std::vector<Choice> rows;
  for (const auto& [trial, piece] : dots) {
    for (const Choice& choice : trial->choices) {
      const auto shared = [&](const Dot& dot) {
        return std::ranges::count(dot.trial->choices, choice) > 0;
      };
      if (std::ranges::count(rows, choice) > 0 || std::ranges::all_of(dots, shared)) continue;
      rows.push_back(choice);
    }
  }
  std::ranges::sort(rows, {}, [](const Choice& choice) {
    double number = 0;
    for (const std::string& word : Split(choice.level, ' '))
      number += ParseNumber(word).value_or(0);
    return std::tuple(choice.factor, number, choice.level);
  });
  return rows;
}

}  // namespace

Figure SpecificationCurve(const Judgement& claim) {
  const std::string measure = MostDisputed(claim);
  std::vector<Dot> dots;
  for (const Trial& trial : claim.trials) {
    const auto piece = std::ranges::find(trial.evidence, measure, &Evidence::measure);
    if (piece != trial.evidence.end()) dots.push_back({&trial, &*piece});
  }
  std::ranges::stable_sort(dots, {}, [](const Dot& dot) { return dot.piece->interval.value; });
  std::vector<Choice> rows = ChartRows(dots);
  // More labels than this would overprint, so the chart then keeps the factor that decides.
  constexpr size_t kMostRows = 14;
  if (rows.size() > kMostRows) {
    const std::string kept =
        claim.decider ? claim.decider->factor : dots[0].trial->choices[0].factor;
    std::erase_if(rows, [&](const Choice& row) { return row.factor != kept; });
  }

  const Axis x{.label = "settings, in order",
               .range = {{0.5, static_cast<double>(dots.size()) + 0.5}}};
  Panel curve{measure, x, {"value"}};
  // In the order of Outcome.
  curve.series = {{"fails", kVermilion, Mark::kPoints},
                  {"unclear", kBlack, Mark::kPoints},
                  {"holds", kBlue, Mark::kPoints},
                  {"not admissible", kGrey, Mark::kPoints}};
  Panel chart{"The choices of each", x, {.range = {{-static_cast<double>(rows.size()), 1}}}};
  for (const Series& series : curve.series) chart.series.push_back({"", series.ink, Mark::kDots});
  for (size_t r = 0; r < rows.size(); ++r) {
    chart.y.ticks.push_back(-static_cast<double>(r));
    chart.y.names.push_back(rows[r].level);
  }
  for (size_t d = 0; d < dots.size(); ++d) {
    const auto [trial, piece] = dots[d];
    const auto rank = static_cast<double>(d + 1);
    const size_t kind = trial->admissible() ? static_cast<size_t>(piece->outcome) : 3;
    curve.series[kind].points.push_back({rank, piece->interval});
    curve.zero_line |= piece->interval.low < 0;
    for (size_t r = 0; r < rows.size(); ++r) {
      if (std::ranges::count(trial->choices, rows[r]) == 0) continue;
      chart.series[kind].points.push_back(At(rank, chart.y.ticks[r]));
    }
  }
  return {"curve_" + claim.id,
          fmt::format("The most disputed measure of {} under each setting, with corrected 95% "
                      "intervals, and the choices that make up each setting. The colours are for "
                      "this one measure: a setting can pass it and fail the claim on another.",
                      claim.id),
          {curve, chart}};
}

}  // namespace boltzlab
