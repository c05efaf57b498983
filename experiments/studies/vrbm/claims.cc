#include <fmt/format.h>

#include "experiments/studies/sweep/hypothesis.h"
#include "experiments/studies/vrbm/vrbm.h"

namespace boltzlab::vrbm {
namespace {

constexpr const char* kPlace = "Zhao et al., section V-C";

}  // namespace

std::vector<Claim> Claims(const Results& results) {
  const double margin = results.settings.Number("vrbm.margin");
  const sweep::Rule similar = [=](const Interval& gap) { return Within(gap, 0, margin); };
  const std::vector<sweep::Hypothesis> hypotheses = {
      {{"R1", kPlace, "CIF-CV and Rand-CV are similar at large N (vRBM)", "CIF-CV - Rand-CV near 0",
        fmt::format("From N = 1500, the paired difference in KL is within {} nats of 0.", margin)},
       [=](sweep::Comparisons& compare) { compare.Gap(kCifCv, kRandCv, sweep::kLarge, similar); }},
      sweep::FitsTheSampleBetter("R2", "Zhao et al., Fig. 7", " (vRBM)"),
      {{"R3", kPlace,
        "CIF-Htest is worse than CIF-CV at small N, and overtakes it as N grows (vRBM)",
        "Htest - CIF-CV > 0, then < 0",
        "The paired difference in KL is above 0 for N up to 500, and below 0 from N = 1500."},
       [](sweep::Comparisons& compare) {
         compare.Gap(kCifHtest, kCifCv, sweep::kSmall, sweep::Positive);
         compare.Gap(kCifHtest, kCifCv, sweep::kLarge, sweep::Negative);
       }},
      {{"R4", kPlace, "CIF selection lowers the KL from the target (vRBM)", "CIF - full < 0",
        "For CIF-CV and CIF-Htest, the paired difference in KL from the vRBM with all edges, "
        "averaged "
        "over the sample sizes, is below 0."},
       [](sweep::Comparisons& compare) {
         for (const auto& method : {kCifCv, kCifHtest})
           compare.GapOverAllSizes(method, kFull, sweep::Negative);
       }}};
  return sweep::TestHypotheses(hypotheses, sweep::MainArms(results, "vrbm"));
}

}  // namespace boltzlab::vrbm
