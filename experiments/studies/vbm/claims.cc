#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/studies/vbm/vbm.h"

namespace boltzlab::vbm {
namespace {

using sweep::Comparisons;
using sweep::kLarge;
using sweep::kMiddle;
using sweep::kSmall;

constexpr const char* kPlace = "section V-B";

Rule AnyGain(double /*margin*/) { return Below(0); }
Rule NoGain(double margin) { return AtLeast(-margin); }

// CIF-CV beats all edges up to `rows`, and not beyond.
void GainsUpTo(double rows, sweep::Relation gain, Comparisons& compare) {
  for (const double n : Levels(compare.arm().methods, "samples"))
    compare.Gap(kCifCv, kFull, {n, n}, n <= rows ? gain : NoGain);
  compare.JoinParts();
}

Claim HoldsAtOtherSizes(const sweep::Arm& main, const std::vector<sweep::Arm>& others) {
  double last_gain = 0;
  for (const double n : Levels(main.methods, "samples")) {
    Comparisons compare(main);
    compare.Gap(kCifCv, kFull, {n, n}, Lower);
    for (const Evidence& piece : compare.evidence()) {
      if (piece.rule(Exactly(std::get<Moments>(piece.value).mean)) == Outcome::kHolds)
        last_gain = n;
    }
  }
  sweep::Hypothesis hypothesis = OtherSizesHypotheses()[0];
  const Claim corrected = sweep::TestHypotheses({hypothesis}, others)[0];
  hypothesis.test = [&](Comparisons& compare) { GainsUpTo(last_gain, Lower, compare); };
  Claim claim = sweep::TestHypotheses({hypothesis}, others)[0];
  for (const Trial& trial : corrected.trials) {
    if (!trial.admissible()) continue;
    for (Evidence piece : trial.evidence) {
      piece.measure = trial.setting() + ": " + piece.measure;
      claim.mended.push_back(std::move(piece));
    }
  }
  return claim;
}

// Our question whether CIF-CV beats `rival` on sparse targets.
sweep::Hypothesis OnSparseTargets(const char* id, const MethodStyle& rival, const char* in_words) {
  return {
      {.id = id,
       .role = Role::kQuestion,
       .place = "section V-B of Zhao et al.",
       .statement = fmt::format(
           "When the truth has few edges, choosing edges by confidence beats {}", in_words),
       .paper_value = "not asked",
       .rule = fmt::format(
           "At each N up to 1100, the KL of CIF-CV is lower than with {} by more than the margin.",
           rival.label)},
      [rival](Comparisons& compare) { compare.Gap(kCifCv, rival, {0, kMiddle.high}, Lower); }};
}

}  // namespace

std::vector<sweep::Hypothesis> Hypotheses() {
  return {
      {{.id = "V1",
        .paper = kZhao,
        .role = Role::kCentral,
        .place = kPlace,
        .statement = "With 100 to 1,100 rows, every way of selecting edges estimates the true "
                     "distribution better than keeping all of them",
        .paper_value = "method - full < 0",
        .rule = "For each method and each N up to 1100, the KL from the target is lower than with "
                "all edges by more than the margin."},
       [](Comparisons& compare) {
         for (const sweep::Sizes sizes : {kSmall, kMiddle}) {
           for (const auto& method : sweep::kSelectors) compare.Gap(method, kFull, sizes, Lower);
         }
       }},
      {{"V2", kZhao, Role::kSupporting, kPlace,
        "The gain from selecting edges fades as the sample grows", "gain falls",
        "For each method, the gain over all edges is smaller at the largest N than at the "
        "smallest, by more than the margin."},
       [](Comparisons& compare) {
         for (const auto& method : sweep::kSelectors) compare.GainFades(method);
       }},
      {{"V3", kZhao, Role::kSupporting, kPlace,
        "Up to 500 rows and from 1,500, edges chosen by confidence do about as well as random "
        "ones, when cross-validation sets their number",
        "CIF-CV - Rand-CV near 0",
        "At each such N, the KL of CIF-CV is within the margin of that of Rand-CV."},
       [](Comparisons& compare) {
         for (const sweep::Sizes sizes : {kSmall, kLarge})
           compare.Gap(kCifCv, kRandCv, sizes, sweep::Similar);
       }},
      {{.id = "V4",
        .paper = kZhao,
        .role = Role::kCentral,
        .place = kPlace,
        .statement = "With 700 to 1,100 rows, edges chosen by confidence estimate the true "
                     "distribution better than edges chosen at random, when cross-validation sets "
                     "their number",
        .paper_value = "CIF-CV - Rand-CV < 0",
        .rule = "At each such N, the KL of CIF-CV is lower than that of Rand-CV by more than the "
                "margin."},
       [](Comparisons& compare) { compare.Gap(kCifCv, kRandCv, kMiddle, Lower); }},
      {{"V5", kZhao, Role::kSupporting, "Fig. 5",
        "The most confident edges fit the sample itself better than as many random ones",
        "CIF - Rand < 0",
        "At each N, the KL from the sample, averaged over the ratios between 0 and 1, is lower for "
        "CIF than for Rand by more than the margin."},
       [](Comparisons& compare) { compare.CurveGap("kl_sample", {0, HUGE_VAL}, Lower); }},
      {{"V6", kZhao, Role::kSupporting, kPlace,
        "Cutting edges by a significance test is worse than cross-validation on small samples, and "
        "catches up on large ones",
        "Htest - CIF-CV > 0, then at most 0",
        "The KL of CIF-Htest exceeds that of CIF-CV by more than the margin at the smallest N, and "
        "by no more than the margin at the largest. The claim is that change, so it has no parts."},
       sweep::TestOvertakes<AtMost>},
      {{"V8", kZhao, Role::kSupporting, kPlace,
        "Cross-validation tends to keep no edges on small samples, and all of them on large ones",
        "none, then all",
        "Both CIF-CV and Rand-CV pick no edges on most targets for N up to 500, and all edges on "
        "most targets from N = 1500. It is tested only where they choose among at least 7 sizes."},
       [](Comparisons& compare) {
         for (const auto& method : {kCifCv, kRandCv}) {
           compare.MostlyPicks(method, kNone, kSmall);
           compare.MostlyPicks(method, kFull, kLarge);
         }
       }},
      {{"V9", kZhao, Role::kSupporting, "Fig. 5",
        "The most confident edges are further from the true distribution than as many random ones "
        "on small samples, and nearer from 700 rows",
        "CIF - Rand > 0, then < 0",
        "The KL from the target, averaged over the ratios between 0 and 1, is higher for CIF than "
        "for Rand for N up to 500 and lower from N = 700, each time by more than the margin."},
       [](Comparisons& compare) {
         compare.CurveGap("kl_true", kSmall, Higher);
         compare.CurveGap("kl_true", {kMiddle.low, HUGE_VAL}, Lower);
       }},
      {{"V10", kZhao, Role::kSupporting, kPlace,
        "The significance test costs less than cross-validation", "no cross-validation needed",
        "Counted in the run, CIF-Htest fits fewer models than CIF-CV does."},
       [](Comparisons& compare) { compare.FitsFewerModels(kCifHtest, kCifCv); }},
      {{.id = "S3",
        .role = Role::kQuestion,
        .place = "section V-B of Zhao et al.",
        .statement = "With up to 300 rows, some way of selecting edges beats keeping none",
        .paper_value = "not asked",
        .rule =
            "For some method and some N up to 300, the KL from the target is lower than with no "
            "edges by more than the margin.",
        .one_piece_is_enough = true},
       [](Comparisons& compare) {
         for (const auto& method : sweep::kSelectors) compare.Gap(method, kNone, {0, 300}, Lower);
         compare.JoinParts();
       }}};
}

std::vector<sweep::Hypothesis> OtherSizesHypotheses() {
  return {{{.id = "V7",
            .paper = kZhao,
            .place = kPlace,
            .statement = "The number of variables has only a trivial influence on the results",
            .paper_value = "qualitatively similar",
            .rule = "With each other number of variables, under exact likelihood, CIF-CV beats all "
                    "edges by more than the margin at the same N as with the main number, and at "
                    "no other. Corrected: it gains up to N = 2^n / 2, and beyond that by no more "
                    "than the margin.",
            .mend = "if samples are measured against the number of possible rows: the gain from "
                    "dropping edges vanishes near half of that number"},
           [](Comparisons& compare) {
             const double variables = compare.arm().methods.Number(0, "variables");
             GainsUpTo(std::exp2(variables) / 2, AnyGain, compare);
           }}};
}

std::vector<Claim> Claims(const Results& results) {
  const std::vector<sweep::Arm> arms = sweep::MainArms(results, "vbm");
  std::vector<Claim> claims = sweep::TestHypotheses(Hypotheses(), arms);
  claims.insert(std::ranges::find(claims, "V8", &Claim::id),
                HoldsAtOtherSizes(arms.back(), OtherSizes(results)));
  if (results.settings.Text("vbm.targets") == "sparse") {
    const std::vector questions = {OnSparseTargets("S1", kFull, "keeping all"),
                                   OnSparseTargets("S2", kRandCv, "choosing at random")};
    std::ranges::move(sweep::TestHypotheses(questions, arms), std::back_inserter(claims));
  }
  return claims;
}

}  // namespace boltzlab::vbm
