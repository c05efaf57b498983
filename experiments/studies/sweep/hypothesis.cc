#include "experiments/studies/sweep/hypothesis.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/studies/sweep/tasks.h"

namespace boltzlab::sweep {
namespace {

std::string PartAt(double samples) { return fmt::format("N = {}", samples); }

// Two methods that mostly pick the same edges differ on a few targets only. Until some of those
// have been drawn, the spread says nothing. So it then counts one difference of the size `stake`.
Moments AllowingForRareDifferences(const Draws& gaps, double stake) {
  constexpr size_t kEnoughDifferences = 5;
  Moments moments = MomentsOf(gaps);
  if (gaps.size() - std::ranges::count(gaps, 0.0) < kEnoughDifferences)
    moments.sd = std::hypot(moments.sd, stake / std::sqrt(gaps.size()));
  return moments;
}

}  // namespace

void Comparisons::Gap(const MethodStyle& a, const MethodStyle& b, Sizes sizes, Relation relation,
                      double share_of_worth) {
  for (const double n : Among(arm_.methods, sizes)) {
    const Draws gaps = arm_.Gap(a, b, n);
    complete_ &= !gaps.empty();
    if (!complete_) return;
    const double worth = MomentsOf(arm_.Gap(kNone, kFull, n)).mean;
    Add({fmt::format("KL of {} - {} at N = {}", a.label, b.label, n),
         AllowingForRareDifferences(gaps, worth),
         relation(std::max(arm_.standard.MarginAt(n), share_of_worth * worth)), PartAt(n)},
        {MethodsAt(n)});
  }
}

void Comparisons::CurveGap(std::string_view column, Sizes sizes, Relation relation) {
  for (const double n : Among(arm_.curves, sizes)) {
    ++curve_pieces_;
    const Table rows = InnerRatios(arm_.curves.Where({{"samples", n}}));
    AddMean(fmt::format("KL from the {}, CIF - Rand at N = {}",
                        column == "kl_true" ? "target" : "sample", n),
            Contrast(rows, column, "order", "cif", "rand"), relation(arm_.standard.margin),
            PartAt(n), {CurvesAt(n)});
  }
}

void Comparisons::GainFades(const MethodStyle& method) {
  const std::vector<double> small = Among(arm_.methods, kSmall);
  const std::vector<double> large = Among(arm_.methods, kLarge);
  if (!complete_) return;
  AddMean(fmt::format("gain of {} at N = {} less that at {}", method.label, large.back(), small[0]),
          OnSharedTargets(arm_.Gap(kFull, method, large.back()), arm_.Gap(kFull, method, small[0])),
          Lower(arm_.standard.margin), "", {MethodsAt(small[0]), MethodsAt(large.back())});
}

void Comparisons::MostlyPicks(const MethodStyle& method, const MethodStyle& trivial, Sizes sizes) {
  // On a coarser grid, "all edges" would also stand for most of them, and "none" for a few.
  constexpr size_t kFewestCandidates = 7;
  applies_ &= arm_.standard.candidates >= kFewestCandidates;
  complete_ &= arm_.Has(method);
  for (const double n : Among(arm_.methods, sizes)) {
    const Draws gaps =
        OnSharedTargets(arm_.Column(method, n, "edges"), arm_.Column(trivial, n, "edges"));
    Add({fmt::format("share where {} picks {}, N = {}", method.label, trivial.label, n),
         Share{static_cast<size_t>(std::ranges::count(gaps, 0.0)), gaps.size()}, Above(0.5),
         PartAt(n)},
        {MethodsAt(n)});
  }
}

void Comparisons::FitsFewerModels(const MethodStyle& a, const MethodStyle& b) {
  complete_ &= arm_.methods.At(0, "fits").is_number();
  if (!complete_) return;
  const double n = arm_.methods.Number(0, "samples");
  AddMean(fmt::format("models fitted by {} - by {}", a.label, b.label),
          OnSharedTargets(arm_.Column(a, n, "fits"), arm_.Column(b, n, "fits")), Below(0), "", {});
}

void Comparisons::JoinParts(const std::string& name) {
  for (; joined_ < evidence_.size(); ++joined_) evidence_[joined_].part = name;
}

Sizes Comparisons::Smallest() const {
  return {0, std::min(kSmall.high, Levels(arm_.methods, "samples").front())};
}

Sizes Comparisons::Largest() const {
  return {std::max(kLarge.low, Levels(arm_.methods, "samples").back()), HUGE_VAL};
}

std::vector<double> Comparisons::Among(const Table& rows, Sizes sizes) {
  std::vector<double> levels = Levels(rows, "samples");
  std::erase_if(levels, [&](double n) { return n < sizes.low || n > sizes.high; });
  complete_ &= !levels.empty();
  return levels;
}

void Comparisons::Add(Evidence piece, std::vector<std::string> sources) {
  piece.looks = arm_.standard.looks;
  piece.sources = std::move(sources);
  evidence_.push_back(std::move(piece));
}

void Comparisons::AddMean(std::string measure, const Draws& draws, Rule rule, std::string part,
                          std::vector<std::string> sources) {
  complete_ &= !draws.empty();
  if (!complete_) return;
  Add({std::move(measure), MomentsOf(draws), std::move(rule), std::move(part)}, std::move(sources));
}

std::vector<Claim> TestHypotheses(const std::vector<Hypothesis>& hypotheses,
                                  std::span<const Arm> arms) {
  std::vector<Claim> claims;
  for (const auto& [blank, test] : hypotheses) {
    Claim& claim = claims.emplace_back(blank);
    for (const Arm& arm : arms) {
      Comparisons compare(arm);
      test(compare);
      if (!compare.applies()) continue;
      if (!compare.evidence().empty() && compare.rests_on_curves_alone())
        claim.beside_the_point = {kScoreFactor, kSizesFactor};
      claim.trials.push_back({arm.choices, compare.evidence(), arm.objection});
    }
  }
  return claims;
}

}  // namespace boltzlab::sweep
