#include "experiments/studies/vrbm/vrbm.h"

namespace boltzlab::vrbm {

std::vector<sweep::Hypothesis> Hypotheses() {
  using sweep::Comparisons;
  using sweep::kLarge;
  constexpr const char* kPlace = "section V-C";
  return {
      {{"R1", kZhao, Role::kSupporting, kPlace,
        "With hidden units and large samples, edges chosen by confidence do about as well as "
        "random ones",
        "CIF-CV - Rand-CV near 0",
        "At the largest N, the KL of CIF-CV differs from that of Rand-CV by no more than a tenth "
        "of what all visible edges gain over none, or the margin if that is larger."},
       [](Comparisons& compare) {
         compare.Gap(kCifCv, kRandCv, compare.Largest(), sweep::Similar, 0.1);
       }},
      {{"R2", kZhao, Role::kSupporting, "Fig. 7, fourth column",
        "With hidden units and large samples, the most confident edges fit the sample itself "
        "better than as many random ones",
        "CIF - Rand < 0",
        "From N = 1500, the KL from the sample, averaged over the ratios between 0 and 1, is lower "
        "for CIF than for Rand by more than the margin."},
       [](Comparisons& compare) { compare.CurveGap("kl_sample", kLarge, Lower); }},
      {{"R3", kZhao, Role::kSupporting, kPlace,
        "With hidden units, cutting edges by a significance test is worse than cross-validation on "
        "small samples, and better on large ones",
        "Htest - CIF-CV > 0, then < 0",
        "The KL of CIF-Htest is higher than that of CIF-CV at the smallest N and lower at the "
        "largest, each time by more than the margin."},
       sweep::TestOvertakes<Lower>},
      {{.id = "R4",
        .paper = kZhao,
        .role = Role::kCentral,
        .place = kPlace,
        .statement = "With hidden units, choosing edges by confidence gets nearer to the true "
                     "distribution than both keeping all of them and choosing at random",
        .paper_value = "CIF is also useful with hidden units",
        .rule = "At each N, the KL of CIF-CV is lower than that with all visible edges, and lower "
                "than that of Rand-CV, each by more than the margin. A gain that random edges "
                "share is not owed to confidence. The parts are N up to 500, 700 to 1100, and from "
                "1500."},
       [](Comparisons& compare) {
         for (const auto& [sizes, name] : {std::pair(sweep::kSmall, "small samples"),
                                           {sweep::kMiddle, "middling samples"},
                                           {kLarge, "large samples"}}) {
           for (const auto& rival : {kFull, kRandCv}) compare.Gap(kCifCv, rival, sizes, Lower);
           compare.JoinParts(name);
         }
       }},
      {{"R5", kZhao, Role::kSupporting, kPlace,
        "With hidden units and large samples, cross-validation tends to keep all visible edges",
        "all edges",
        "At the largest N, both CIF-CV and Rand-CV pick all edges on most targets. It is tested "
        "only where they choose among at least 7 sizes."},
       [](Comparisons& compare) {
         for (const auto& method : {kCifCv, kRandCv})
           compare.MostlyPicks(method, kFull, compare.Largest());
       }}};
}

std::vector<Claim> Claims(const Results& results) {
  return sweep::TestHypotheses(Hypotheses(), sweep::MainArms(results, "vrbm"));
}

}  // namespace boltzlab::vrbm
