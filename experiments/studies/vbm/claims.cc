#include <fmt/format.h>

#include <algorithm>

#include "experiments/studies/sweep/hypothesis.h"
#include "experiments/studies/vbm/vbm.h"

namespace boltzlab::vbm {
namespace {

constexpr const char* kPlace = "Zhao et al., section V-B";

std::vector<sweep::Hypothesis> Hypotheses(double margin) {
  const sweep::Rule similar = [=](const Interval& gap) { return Within(gap, 0, margin); };
  const sweep::Rule no_worse = [=](const Interval& gap) { return AtMost(gap, margin); };
  return {
      {{"V1", kPlace, "Every selection method beats the full VBM for N = 100 to 1100",
        "method - full < 0",
        "For each method and each N up to 1100, the paired difference in KL is below 0."},
       [](sweep::Comparisons& compare) {
         for (const auto& method : sweep::kSelectors)
           compare.Gap(method, kFull, {0, sweep::kMiddle.high}, sweep::Negative);
       }},
      {{"V2", kPlace, "The gain from selection fades as N grows", "gain falls",
        "For each method, the gain over the full VBM is smaller at the largest N than at the "
        "smallest."},
       [](sweep::Comparisons& compare) {
         for (const auto& method : sweep::kSelectors) compare.GainFades(method);
       }},
      {{"V3", kPlace, "CIF-CV and Rand-CV are similar at N = 100 to 500, and from 1500",
        "CIF-CV - Rand-CV near 0",
        fmt::format("At each such N, the paired difference in KL is within {} nats of 0.", margin)},
       [=](sweep::Comparisons& compare) {
         for (const sweep::Sizes sizes : {sweep::kSmall, sweep::kLarge})
           compare.Gap(kCifCv, kRandCv, sizes, similar);
       }},
      {{"V4", kPlace, "CIF-CV beats Rand-CV at N = 700 to 1100", "CIF-CV - Rand-CV < 0",
        "At each such N, the paired difference in KL is below 0."},
       [](sweep::Comparisons& compare) {
         compare.Gap(kCifCv, kRandCv, sweep::kMiddle, sweep::Negative);
       }},
      sweep::FitsTheSampleBetter("V5", "Zhao et al., Fig. 5", ""),
      {{"V6", kPlace, "CIF-Htest is worse than CIF-CV at small N, and as good or better at large N",
        "Htest - CIF-CV > 0, then at most 0",
        fmt::format(
            "The paired difference in KL is above 0 for N up to 500, and at most {} nats from "
            "N = 1500.",
            margin)},
       [=](sweep::Comparisons& compare) {
         compare.Gap(kCifHtest, kCifCv, sweep::kSmall, sweep::Positive);
         compare.Gap(kCifHtest, kCifCv, sweep::kLarge, no_worse);
       }},
      {{"V8", kPlace, "Cross-validation picks no edges at small N, and all of them at large N",
        "none, then all",
        "Both CIF-CV and Rand-CV pick no edges on most targets for N up to 500, and all edges on "
        "most "
        "targets from N = 1500."},
       [](sweep::Comparisons& compare) {
         for (const auto& method : {kCifCv, kRandCv}) {
           compare.MostlyPicks(method, kNone, sweep::kSmall);
           compare.MostlyPicks(method, kFull, sweep::kLarge);
         }
       }},
      {{"V9", "Zhao et al., Fig. 5",
        "At equal size, CIF is further from the target than Rand at small N, and nearer from N = "
        "700",
        "CIF - Rand > 0, then < 0",
        "The paired difference in KL from the target, averaged over the ratios 0.1 to 0.9, is "
        "above 0 "
        "for N up to 500 and below 0 from N = 700."},
       [](sweep::Comparisons& compare) {
         compare.CurveGap("kl_true", sweep::kSmall, sweep::Positive);
         compare.CurveGap("kl_true", {sweep::kMiddle.low, HUGE_VAL}, sweep::Negative);
       }}};
}

Claim HoldsAtOtherSizes(const std::vector<sweep::Hypothesis>& hypotheses, const sweep::Arm& control,
                        const std::vector<sweep::Arm>& others) {
  Claim claim{"V7", kPlace, "Other numbers of variables give the same picture", "0 reversed",
              "Under exact likelihood, none of the other V claims is reproduced at one number of "
              "variables and not reproduced at the other, and at least one is decided at both."};
  const auto decided = [](const Claim& c) {
    return c.verdict() == Verdict::kReproduced || c.verdict() == Verdict::kNotReproduced;
  };
  const std::vector<Claim> main = sweep::TestHypotheses(hypotheses, {&control, 1});
  for (const sweep::Arm& other : others) {
    const std::vector<Claim> theirs = sweep::TestHypotheses(hypotheses, {&other, 1});
    size_t both = 0;
    size_t reversed = 0;
    for (size_t i = 0; i < main.size(); ++i) {
      if (!decided(main[i]) || !decided(theirs[i])) continue;
      ++both;
      if (main[i].verdict() == theirs[i].verdict()) continue;
      ++reversed;
      claim.remark +=
          fmt::format("With {}, {} is {}. ", other.label, main[i].id, NameOf(theirs[i].verdict()));
    }
    const Interval count = Exactly(static_cast<double>(reversed));
    claim.evidence.push_back(
        {"", fmt::format("verdicts reversed with {}, of {} decided at both", other.label, both),
         count, both > 0 ? AtMost(count, 0) : Outcome::kUnclear});
  }
  return claim;
}

}  // namespace

std::vector<Claim> Claims(const Results& results) {
  const std::vector<sweep::Hypothesis> hypotheses =
      Hypotheses(results.settings.Number("vbm.margin"));
  const std::vector<sweep::Arm> arms = sweep::MainArms(results, "vbm");
  std::vector<Claim> claims = sweep::TestHypotheses(hypotheses, arms);
  claims.push_back(HoldsAtOtherSizes(hypotheses, arms.back(), OtherSizes(results)));
  std::ranges::sort(claims, {}, &Claim::id);
  return claims;
}

}  // namespace boltzlab::vbm
