#include "experiments/studies/sweep/hypothesis.h"
#include "experiments/studies/vrbm/vrbm.h"

namespace boltzlab::vrbm {

std::vector<Claim> Claims(const Results& results) {
  using sweep::Comparisons;
  using sweep::kLarge;
  using sweep::kSmall;
  constexpr const char* kPlace = "section V-C";
  const std::vector<sweep::Hypothesis> hypotheses = {
      {{"R1", kZhao, Role::kSupporting, kPlace, "CIF-CV and Rand-CV are similar at large N (vRBM)",
        "CIF-CV - Rand-CV near 0",
        "From N = 1500, the paired difference in KL is within the margin."},
       [](Comparisons& compare) { compare.Gap(kCifCv, kRandCv, kLarge, sweep::Similar); }},
      {{"R2", kZhao, Role::kSupporting, "Fig. 7, fourth column",
        "At equal size and large N, CIF fits the sample distribution better than Rand (vRBM)",
        "CIF - Rand < 0",
        "From N = 1500, the paired difference in KL from the sample, averaged over the ratios "
        "between 0 and 1, is below 0, and not shown to be within the margin."},
       [](Comparisons& compare) { compare.CurveGap("kl_sample", kLarge, Lower); }},
      {{"R3", kZhao, Role::kSupporting, kPlace,
        "CIF-Htest is worse than CIF-CV at small N, and overtakes it as N grows (vRBM)",
        "Htest - CIF-CV > 0, then < 0",
        "The paired difference in KL is above 0 for N up to 500 and below 0 from N = 1500, and "
        "nowhere shown to be within the margin."},
       [](Comparisons& compare) {
         compare.Gap(kCifHtest, kCifCv, kSmall, Higher);
         compare.Gap(kCifHtest, kCifCv, kLarge, Lower);
       }},
      {{.id = "R4",
        .paper = kZhao,
        .role = Role::kCentral,
        .place = kPlace,
        .statement = "CIF selection lowers the KL from the target, on average over N (vRBM)",
        .paper_value = "CIF - full < 0",
        .rule =
            "For CIF-CV and CIF-Htest, the paired difference in KL from the vRBM with all edges, "
            "averaged over the sample sizes, is below 0, and not shown to be within the margin.",
        .gist = "CIF on average helps a machine with hidden units"},
       [](Comparisons& compare) {
         for (const auto& method : {kCifCv, kCifHtest}) compare.GainsOverAllSizes(method);
       }},
      {{"R5", kZhao, Role::kSupporting, kPlace,
        "Cross-validation picks all visible edges at large N (vRBM)", "all edges",
        "From N = 1500, both CIF-CV and Rand-CV pick all edges on most targets."},
       [](Comparisons& compare) {
         for (const auto& method : {kCifCv, kRandCv}) compare.MostlyPicks(method, kFull, kLarge);
       }}};
  return sweep::TestHypotheses(hypotheses, sweep::MainArms(results, "vrbm"),
                               results.settings.Number("vrbm.margin"));
}

}  // namespace boltzlab::vrbm
