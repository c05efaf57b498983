#include "experiments/studies/sweep/hypothesis.h"

#include <fmt/format.h>

#include <algorithm>

namespace boltzlab::sweep {
namespace {

std::string PartAt(double samples) { return fmt::format("N = {}", samples); }

}  // namespace

void Comparisons::Gap(const MethodStyle& a, const MethodStyle& b, Sizes sizes, Relation relation) {
  for (const double n : Among(arm_.methods, sizes)) {
    evidence_.push_back({fmt::format("KL of {} - {} at N = {}", a.label, b.label, n),
                         MomentsOf(arm_.Gap(a, b, n)),
                         relation(margin_ * std::max(1.0, kLarge.low / n)), PartAt(n)});
  }
}

void Comparisons::CurveGap(std::string_view column, Sizes sizes, Relation relation) {
  for (const double n : Among(arm_.curves, sizes)) {
    ++curve_pieces_;
    const Table rows = InnerRatios(arm_.curves.Where({{"samples", n}}));
    evidence_.push_back({fmt::format("KL from the {}, CIF - Rand at N = {}",
                                     column == "kl_true" ? "target" : "sample", n),
                         MomentsOf(Contrast(rows, column, "order", "cif", "rand")),
                         relation(margin_), PartAt(n)});
  }
}

void Comparisons::GainsOverAllSizes(const MethodStyle& method) {
  evidence_.push_back(
      {fmt::format("KL of {} - {}, mean over N", method.label, kFull.label),
       MomentsOf(Contrast(arm_.methods, "kl_true", "method", method.key, kFull.key)),
       Lower(margin_)});
}

void Comparisons::GainFades(const MethodStyle& method) {
  const std::vector<double> small = Among(arm_.methods, kSmall);
  const std::vector<double> large = Among(arm_.methods, kLarge);
  if (!complete_) return;
  evidence_.push_back(
      {fmt::format("gain of {} at N = {} less that at {}", method.label, large.back(), small[0]),
       MomentsOf(Minus(arm_.Gap(kFull, method, large.back()), arm_.Gap(kFull, method, small[0]))),
       Lower(margin_)});
}

void Comparisons::MostlyPicks(const MethodStyle& method, const MethodStyle& trivial, Sizes sizes) {
  for (const double n : Among(arm_.methods, sizes)) {
    const Draws gaps =
        Contrast(arm_.methods.Where({{"samples", n}}), "edges", "method", method.key, trivial.key);
    evidence_.push_back(
        {fmt::format("share where {} picks {}, N = {}", method.label, trivial.label, n),
         Share{static_cast<size_t>(std::ranges::count(gaps, 0.0)), gaps.size()}, Above(0.5),
         PartAt(n)});
  }
}

void Comparisons::FitsFewerModels(const MethodStyle& a, const MethodStyle& b) {
  complete_ &= arm_.methods.At(0, "fits").is_number();
  if (!complete_) return;
  evidence_.push_back({fmt::format("models fitted by {} - by {}", a.label, b.label),
                       MomentsOf(Contrast(arm_.methods, "fits", "method", a.key, b.key)),
                       Below(0)});
}

std::vector<double> Comparisons::Among(const Table& rows, Sizes sizes) {
  std::vector<double> levels = Levels(rows, "samples");
  std::erase_if(levels, [&](double n) { return n < sizes.low || n > sizes.high; });
  complete_ &= !levels.empty();
  return levels;
}

std::vector<Claim> TestHypotheses(const std::vector<Hypothesis>& hypotheses,
                                  std::span<const Arm> arms, double margin) {
  std::vector<Claim> claims;
  for (const auto& [blank, test] : hypotheses) {
    Claim& claim = claims.emplace_back(blank);
    for (const Arm& arm : arms) {
      Comparisons compare(arm, margin);
      test(compare);
      if (compare.rests_on_curves_alone()) claim.beside_the_point = {kScoreFactor, kSizesFactor};
      claim.trials.push_back({arm.choices, compare.evidence(), arm.objection});
    }
  }
  return claims;
}

}  // namespace boltzlab::sweep
