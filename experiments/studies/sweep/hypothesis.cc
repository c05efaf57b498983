#include "experiments/studies/sweep/hypothesis.h"

#include <fmt/format.h>

#include <algorithm>

namespace boltzlab::sweep {

void Comparisons::Gap(const MethodStyle& a, const MethodStyle& b, Sizes sizes, const Rule& rule) {
  for (const double n : Among(arm_.methods, sizes)) {
    Add(fmt::format("KL of {} - {} at N = {}", a.label, b.label, n), arm_.Gap(a, b, n), rule);
  }
}

void Comparisons::CurveGap(std::string_view column, Sizes sizes, const Rule& rule) {
  for (const double n : Among(arm_.curves, sizes)) {
    const Table rows = InnerRatios(arm_.curves.Where({{"samples", n}}));
    Add(fmt::format("KL from the {}, CIF - Rand at N = {}",
                    column == "kl_true" ? "target" : "sample", n),
        Contrast(rows, column, "order", "cif", "rand"), rule);
  }
}

void Comparisons::GainFades(const MethodStyle& method) {
  const std::vector<double> small = Among(arm_.methods, kSmall);
  const std::vector<double> large = Among(arm_.methods, kLarge);
  if (!complete_) return;
  Add(fmt::format("gain of {} at N = {} less its gain at N = {}", method.label, large.back(),
                  small.front()),
      Minus(arm_.Gap(kFull, method, large.back()), arm_.Gap(kFull, method, small.front())),
      Negative);
}

void Comparisons::MostlyPicks(const MethodStyle& method, const MethodStyle& trivial, Sizes sizes) {
  for (const double n : Among(arm_.methods, sizes)) {
    Draws same =
        Contrast(arm_.methods.Where({{"samples", n}}), "edges", "method", method.key, trivial.key);
    const auto count = static_cast<size_t>(std::ranges::count(same, 0.0));
    const Interval share = ShareInterval(count, same.size());
    evidence_.push_back({arm_.label,
                         fmt::format("share of targets where {} picks {} at N = {}", method.label,
                                     trivial.label, n),
                         share, Above(share, 0.5)});
  }
}

void Comparisons::GapOverAllSizes(const MethodStyle& a, const MethodStyle& b, const Rule& rule) {
  Add(fmt::format("KL of {} - {}, mean over N", a.label, b.label),
      Contrast(arm_.methods, "kl_true", "method", a.key, b.key), rule);
}

std::vector<double> Comparisons::Among(const Table& rows, Sizes sizes) {
  std::vector<double> levels = Levels(rows, "samples");
  std::erase_if(levels, [&](double n) { return n < sizes.low || n > sizes.high; });
  complete_ &= !levels.empty();
  return levels;
}

void Comparisons::Add(std::string measure, const Draws& draws, const Rule& rule) {
  const Interval interval = MeanInterval(draws);
  evidence_.push_back({arm_.label, std::move(measure), interval, rule(interval)});
}

std::vector<Claim> TestHypotheses(const std::vector<Hypothesis>& hypotheses,
                                  std::span<const Arm> arms) {
  std::vector<Claim> claims;
  for (const auto& [blank, test] : hypotheses) {
    Claim& claim = claims.emplace_back(blank);
    for (const Arm& arm : arms) {
      Comparisons compare(arm);
      test(compare);
      std::ranges::copy(compare.evidence(), std::back_inserter(claim.evidence));
    }
  }
  return claims;
}

Hypothesis FitsTheSampleBetter(const char* id, const char* place, const std::string& model) {
  return {
      {id, place, "At equal size, CIF fits the sample distribution better than Rand" + model,
       "CIF - Rand < 0",
       "At each N, the paired difference in KL from the sample, averaged over the ratios 0.1 to "
       "0.9, is below 0."},
      [](Comparisons& compare) { compare.CurveGap("kl_sample", {0, HUGE_VAL}, Negative); }};
}

}  // namespace boltzlab::sweep
