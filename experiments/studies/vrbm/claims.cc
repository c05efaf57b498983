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
        .statement =
            "With hidden units and 700 to 1,100 rows, choosing edges by confidence gets nearer to "
            "the true distribution than both keeping all of them and choosing at random",
        .paper_value = "CIF is also useful with hidden units",
        .rule = "The test is ours, as our copy lacks the paper's. At each such N, the KL of CIF-CV "
                "is lower than that with all visible edges, and lower than that of Rand-CV, each "
                "by more than the margin. Those are the sizes at which the paper has CIF win "
                "without hidden units; at others it expects a tie. A gain that random edges share "
                "is not owed to confidence."},
       [](Comparisons& compare) {
         for (const auto& rival : {kFull, kRandCv})
           compare.Gap(kCifCv, rival, sweep::kMiddle, Lower);
         compare.JoinParts();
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
