#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "experiments/studies/sweep/sweep.h"

namespace boltzlab {
namespace {

// Sample sizes, both ends included. The paper's text names these three groups.
struct Sizes {
  double low;
  double high;
};
constexpr Sizes kSmall{0, 500};
constexpr Sizes kMiddle{700, 1100};
constexpr Sizes kLarge{1500, HUGE_VAL};

constexpr std::array kSelectors = {kRandCv, kCifCv, kCifHtest};
constexpr const char* kVbmPlace = "Zhao et al., section V-B";
constexpr const char* kVrbmPlace = "Zhao et al., section V-C";

using Rule = std::function<Outcome(const Interval&)>;

Outcome Negative(const Interval& interval) { return Below(interval, 0); }
Outcome Positive(const Interval& interval) { return Above(interval, 0); }

// Gathers one arm's evidence for one claim.
class Witness {
 public:
  explicit Witness(const Arm& arm) : arm_(arm) {}

  // kl_true of one method less another's.
  void Gap(const MethodStyle& a, const MethodStyle& b, Sizes sizes, const Rule& rule) {
    for (const double n : Among(arm_.methods, sizes)) {
      Add(fmt::format("KL of {} - {} at N = {}", a.label, b.label, n), arm_.Gap(a, b, n), rule);
    }
  }

  // CIF less Rand with equally many edges, averaged over the ratios.
  void CurveGap(std::string_view column, Sizes sizes, const Rule& rule) {
    for (const double n : Among(arm_.curves, sizes)) {
      const Table rows = InnerRatios(arm_.curves.Where({{"samples", n}}));
      Add(fmt::format("KL from the {}, CIF - Rand at N = {}",
                      column == "kl_true" ? "target" : "sample", n),
          Contrast(rows, column, "order", "cif", "rand"), rule);
    }
  }

  void GainFades(const MethodStyle& method) {
    const std::vector<double> small = Among(arm_.methods, kSmall);
    const std::vector<double> large = Among(arm_.methods, kLarge);
    if (!complete_) return;
    Add(fmt::format("gain of {} at N = {} less its gain at N = {}", method.label, large.back(),
                    small.front()),
        Minus(arm_.Gap(kFull, method, large.back()), arm_.Gap(kFull, method, small.front())),
        Negative);
  }

  void MostlyPicks(const MethodStyle& method, const MethodStyle& trivial, Sizes sizes) {
    for (const double n : Among(arm_.methods, sizes)) {
      Draws same = Contrast(arm_.methods.Where({{"samples", n}}), "edges", "method", method.key,
                            trivial.key);
      const auto count = static_cast<size_t>(std::ranges::count(same, 0.0));
      const Interval share = ShareInterval(count, same.size());
      evidence_.push_back({arm_.label,
                           fmt::format("share of targets where {} picks {} at N = {}", method.label,
                                       trivial.label, n),
                           share, Above(share, 0.5)});
    }
  }

  void GapOverAllSizes(const MethodStyle& a, const MethodStyle& b, const Rule& rule) {
    Add(fmt::format("KL of {} - {}, mean over N", a.label, b.label),
        Contrast(arm_.methods, "kl_true", "method", a.key, b.key), rule);
  }

  // None, if the run lacks a group of sizes that the claim speaks of.
  std::vector<Evidence> evidence() const { return complete_ ? evidence_ : std::vector<Evidence>(); }

 private:
  std::vector<double> Among(const Table& rows, Sizes sizes) {
    std::vector<double> levels = Levels(rows, "samples");
    std::erase_if(levels, [&](double n) { return n < sizes.low || n > sizes.high; });
    complete_ &= !levels.empty();
    return levels;
  }

  void Add(std::string measure, const Draws& draws, const Rule& rule) {
    const Interval interval = MeanInterval(draws);
    evidence_.push_back({arm_.label, std::move(measure), interval, rule(interval)});
  }

  const Arm& arm_;
  std::vector<Evidence> evidence_;
  bool complete_ = true;
};

struct Question {
  Claim claim;
  std::function<void(Witness&)> ask;
};

std::vector<Claim> Answer(const std::vector<Question>& questions, std::span<const Arm> arms) {
  std::vector<Claim> claims;
  for (const auto& [blank, ask] : questions) {
    Claim& claim = claims.emplace_back(blank);
    for (const Arm& arm : arms) {
      Witness witness(arm);
      ask(witness);
      std::ranges::copy(witness.evidence(), std::back_inserter(claim.evidence));
    }
  }
  return claims;
}

Question FitsTheSampleBetter(const char* id, const char* place, const std::string& model) {
  return {
      {id, place, "At equal size, CIF fits the sample distribution better than Rand" + model,
       "CIF - Rand < 0",
       "At each N, the paired difference in KL from the sample, averaged over the ratios 0.1 to "
       "0.9, is below 0."},
      [](Witness& witness) { witness.CurveGap("kl_sample", {0, HUGE_VAL}, Negative); }};
}

std::vector<Question> VbmQuestions(double margin) {
  const Rule similar = [=](const Interval& gap) { return Within(gap, 0, margin); };
  const Rule no_worse = [=](const Interval& gap) { return AtMost(gap, margin); };
  return {
      {{"V1", kVbmPlace, "Every selection method beats the full VBM for N = 100 to 1100",
        "method - full < 0",
        "For each method and each N up to 1100, the paired difference in KL is below 0."},
       [](Witness& witness) {
         for (const auto& method : kSelectors)
           witness.Gap(method, kFull, {0, kMiddle.high}, Negative);
       }},
      {{"V2", kVbmPlace, "The gain from selection fades as N grows", "gain falls",
        "For each method, the gain over the full VBM is smaller at the largest N than at the "
        "smallest."},
       [](Witness& witness) {
         for (const auto& method : kSelectors) witness.GainFades(method);
       }},
      {{"V3", kVbmPlace, "CIF-CV and Rand-CV are similar at N = 100 to 500, and from 1500",
        "CIF-CV - Rand-CV near 0",
        fmt::format("At each such N, the paired difference in KL is within {} nats of 0.", margin)},
       [=](Witness& witness) {
         for (const Sizes sizes : {kSmall, kLarge}) witness.Gap(kCifCv, kRandCv, sizes, similar);
       }},
      {{"V4", kVbmPlace, "CIF-CV beats Rand-CV at N = 700 to 1100", "CIF-CV - Rand-CV < 0",
        "At each such N, the paired difference in KL is below 0."},
       [](Witness& witness) { witness.Gap(kCifCv, kRandCv, kMiddle, Negative); }},
      FitsTheSampleBetter("V5", "Zhao et al., Fig. 5", ""),
      {{"V6", kVbmPlace,
        "CIF-Htest is worse than CIF-CV at small N, and as good or better at large N",
        "Htest - CIF-CV > 0, then at most 0",
        fmt::format(
            "The paired difference in KL is above 0 for N up to 500, and at most {} nats from "
            "N = 1500.",
            margin)},
       [=](Witness& witness) {
         witness.Gap(kCifHtest, kCifCv, kSmall, Positive);
         witness.Gap(kCifHtest, kCifCv, kLarge, no_worse);
       }},
      {{"V8", kVbmPlace, "Cross-validation picks no edges at small N, and all of them at large N",
        "none, then all",
        "Both CIF-CV and Rand-CV pick no edges on most targets for N up to 500, and all edges on "
        "most "
        "targets from N = 1500."},
       [](Witness& witness) {
         for (const auto& method : {kCifCv, kRandCv}) {
           witness.MostlyPicks(method, kNone, kSmall);
           witness.MostlyPicks(method, kFull, kLarge);
         }
       }},
      {{"V9", "Zhao et al., Fig. 5",
        "At equal size, CIF is further from the target than Rand at small N, and nearer from N = "
        "700",
        "CIF - Rand > 0, then < 0",
        "The paired difference in KL from the target, averaged over the ratios 0.1 to 0.9, is "
        "above 0 "
        "for N up to 500 and below 0 from N = 700."},
       [](Witness& witness) {
         witness.CurveGap("kl_true", kSmall, Positive);
         witness.CurveGap("kl_true", {kMiddle.low, HUGE_VAL}, Negative);
       }}};
}

Claim SamePicture(const std::vector<Question>& questions, const Arm& control,
                  const std::vector<Arm>& others) {
  Claim claim{"V7", kVbmPlace, "Other numbers of variables give the same picture", "0 reversed",
              "Under exact likelihood, none of the other V claims is reproduced at one number of "
              "variables and not reproduced at the other, and at least one is decided at both."};
  const auto decided = [](const Claim& c) {
    return c.verdict() == Verdict::kReproduced || c.verdict() == Verdict::kNotReproduced;
  };
  const std::vector<Claim> main = Answer(questions, {&control, 1});
  for (const Arm& other : others) {
    const std::vector<Claim> theirs = Answer(questions, {&other, 1});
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

std::vector<Claim> VbmClaims(const Results& results) {
  const std::vector<Question> questions = VbmQuestions(results.settings.Number("vbm.margin"));
  const std::vector<Arm> arms = MainArms(results, "vbm");
  std::vector<Claim> claims = Answer(questions, arms);
  claims.push_back(SamePicture(questions, arms.back(), OtherSizes(results)));
  std::ranges::sort(claims, {}, &Claim::id);
  return claims;
}

std::vector<Claim> VrbmClaims(const Results& results) {
  const double margin = results.settings.Number("vrbm.margin");
  const Rule similar = [=](const Interval& gap) { return Within(gap, 0, margin); };
  const std::vector<Question> questions = {
      {{"R1", kVrbmPlace, "CIF-CV and Rand-CV are similar at large N (vRBM)",
        "CIF-CV - Rand-CV near 0",
        fmt::format("From N = 1500, the paired difference in KL is within {} nats of 0.", margin)},
       [=](Witness& witness) { witness.Gap(kCifCv, kRandCv, kLarge, similar); }},
      FitsTheSampleBetter("R2", "Zhao et al., Fig. 7", " (vRBM)"),
      {{"R3", kVrbmPlace,
        "CIF-Htest is worse than CIF-CV at small N, and overtakes it as N grows (vRBM)",
        "Htest - CIF-CV > 0, then < 0",
        "The paired difference in KL is above 0 for N up to 500, and below 0 from N = 1500."},
       [](Witness& witness) {
         witness.Gap(kCifHtest, kCifCv, kSmall, Positive);
         witness.Gap(kCifHtest, kCifCv, kLarge, Negative);
       }},
      {{"R4", kVrbmPlace, "CIF selection lowers the KL from the target (vRBM)", "CIF - full < 0",
        "For CIF-CV and CIF-Htest, the paired difference in KL from the vRBM with all edges, "
        "averaged "
        "over the sample sizes, is below 0."},
       [](Witness& witness) {
         for (const auto& method : {kCifCv, kCifHtest})
           witness.GapOverAllSizes(method, kFull, Negative);
       }}};
  return Answer(questions, MainArms(results, "vrbm"));
}

}  // namespace boltzlab
