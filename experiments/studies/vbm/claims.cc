#include <algorithm>

#include "experiments/studies/sweep/hypothesis.h"
#include "experiments/studies/vbm/vbm.h"

namespace boltzlab::vbm {
namespace {

using sweep::Comparisons;
using sweep::kLarge;
using sweep::kMiddle;
using sweep::kSmall;

constexpr const char* kPlace = "section V-B";

std::vector<sweep::Hypothesis> Hypotheses() {
  return {
      {{.id = "V1",
        .paper = kZhao,
        .role = Role::kCentral,
        .place = kPlace,
        .statement = "Every selection method beats the full VBM for N = 100 to 1100",
        .paper_value = "method - full < 0",
        .rule = "For each method and each N up to 1100, the paired difference in KL is below 0, "
                "and not shown to be within the margin.",
        .gist = "each way of choosing edges estimates a distribution from N rows better than "
                "keeping all"},
       [](Comparisons& compare) {
         for (const sweep::Sizes sizes : {kSmall, kMiddle}) {
           for (const auto& method : sweep::kSelectors) compare.Gap(method, kFull, sizes, Lower);
         }
       }},
      {{"V2", kZhao, Role::kSupporting, kPlace, "The gain from selection fades as N grows",
        "gain falls",
        "For each method, the gain over the full VBM is smaller at the largest N than at the "
        "smallest."},
       [](Comparisons& compare) {
         for (const auto& method : sweep::kSelectors) compare.GainFades(method);
       }},
      {{"V3", kZhao, Role::kSupporting, kPlace,
        "CIF-CV and Rand-CV are similar at N = 100 to 500, and from 1500",
        "CIF-CV - Rand-CV near 0",
        "At each such N, the paired difference in KL is within the margin."},
       [](Comparisons& compare) {
         for (const sweep::Sizes sizes : {kSmall, kLarge})
           compare.Gap(kCifCv, kRandCv, sizes, sweep::Similar);
       }},
      {{"V4", kZhao, Role::kSupporting, kPlace, "CIF-CV beats Rand-CV at N = 700 to 1100",
        "CIF-CV - Rand-CV < 0",
        "At each such N, the paired difference in KL is below 0, and not shown to be within the "
        "margin."},
       [](Comparisons& compare) { compare.Gap(kCifCv, kRandCv, kMiddle, Lower); }},
      {{.id = "V5",
        .paper = kZhao,
        .role = Role::kCentral,
        .place = "Fig. 5",
        .statement = "At equal size, CIF fits the sample distribution better than Rand",
        .paper_value = "CIF - Rand < 0",
        .rule = "At each N, the paired difference in KL from the sample, averaged over the ratios "
                "between 0 and 1, is below 0, and not shown to be within the margin.",
        .gist = "CIF's edges fit a sample better than as many random ones"},
       [](Comparisons& compare) { compare.CurveGap("kl_sample", {0, HUGE_VAL}, Lower); }},
      {{"V6", kZhao, Role::kSupporting, kPlace,
        "CIF-Htest is worse than CIF-CV at small N, and as good or better at large N",
        "Htest - CIF-CV > 0, then at most 0",
        "The paired difference in KL is above 0 and not shown to be within the margin for N up to "
        "500, and at most the margin from N = 1500."},
       [](Comparisons& compare) {
         compare.Gap(kCifHtest, kCifCv, kSmall, Higher);
         compare.Gap(kCifHtest, kCifCv, kLarge, AtMost);
       }},
      {{"V8", kZhao, Role::kSupporting, kPlace,
        "Cross-validation picks no edges at small N, and all of them at large N", "none, then all",
        "Both CIF-CV and Rand-CV pick no edges on most targets for N up to 500, and all edges on "
        "most targets from N = 1500."},
       [](Comparisons& compare) {
         for (const auto& method : {kCifCv, kRandCv}) {
           compare.MostlyPicks(method, kNone, kSmall);
           compare.MostlyPicks(method, kFull, kLarge);
         }
       }},
      {{"V9", kZhao, Role::kSupporting, "Fig. 5",
        "At equal size, CIF is further from the target than Rand at small N, and nearer from N = "
        "700",
        "CIF - Rand > 0, then < 0",
        "The paired difference in KL from the target, averaged over the ratios between 0 and 1, is "
        "above 0 for N up to 500 and below 0 from N = 700, and nowhere shown to be within the "
        "margin."},
       [](Comparisons& compare) {
         compare.CurveGap("kl_true", kSmall, Higher);
         compare.CurveGap("kl_true", {kMiddle.low, HUGE_VAL}, Lower);
       }},
      {{"V10", kZhao, Role::kSupporting, kPlace, "CIF-Htest costs less than cross-validation",
        "no cross-validation needed",
        "Counted in the run, CIF-Htest fits fewer models than CIF-CV does."},
       [](Comparisons& compare) { compare.FitsFewerModels(kCifHtest, kCifCv); }}};
}

// The sample sizes at which methods cross grow with the number of edges, and the paper says no
// more than that the picture is "qualitatively similar". So only the two ends are compared.
Claim HoldsAtOtherSizes(const std::vector<sweep::Arm>& others, double margin) {
  const sweep::Hypothesis picture = {
      {"V7", kZhao, Role::kSupporting, kPlace, "Other numbers of variables give the same picture",
       "qualitatively similar",
       "With each other number of variables, under exact likelihood, the gain of every method "
       "fades as N grows (V2), and CIF fits the sample better than Rand (V5)."},
      [](Comparisons& compare) {
        for (const auto& method : sweep::kSelectors) compare.GainFades(method);
        compare.CurveGap("kl_sample", {0, HUGE_VAL}, Lower);
      }};
  return sweep::TestHypotheses({picture}, others, margin)[0];
}

}  // namespace

std::vector<Claim> Claims(const Results& results) {
  const double margin = results.settings.Number("vbm.margin");
  std::vector<Claim> claims =
      sweep::TestHypotheses(Hypotheses(), sweep::MainArms(results, "vbm"), margin);
  claims.insert(std::ranges::find(claims, "V8", &Claim::id),
                HoldsAtOtherSizes(OtherSizes(results), margin));
  return claims;
}

}  // namespace boltzlab::vbm
