// A sweep's tables, split by learner.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_ARM_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_ARM_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "experiments/claims/analysis.h"
#include "experiments/studies/study.h"

namespace boltzlab::sweep {

inline constexpr std::array kMethods = {kFull, kNone, kRandCv, kCifCv, kCifHtest};
inline constexpr std::array kAllButFull = {kNone, kRandCv, kCifCv, kCifHtest};
inline constexpr std::array kSelectors = {kRandCv, kCifCv, kCifHtest};

inline constexpr const char* kScoreFactor = "what cross-validation scores";
inline constexpr const char* kSizesFactor = "how many sizes cross-validation tries";

// Sample sizes, both ends included. The paper's text names these three groups.
struct Sizes {
  double low;
  double high;
};
inline constexpr Sizes kSmall{0, 500};
inline constexpr Sizes kMiddle{700, 1100};
inline constexpr Sizes kLarge{1500, HUGE_VAL};

// The settings by which an arm's tables are judged.
struct Standard {
  bool has_hidden_units = false;
  double tolerance = 0;
  double margin = 0;
  size_t candidates = 0;
  size_t looks = 1;  // As in Evidence.

  // Between two methods. Below the large sample sizes it grows as 1 / N, as errors of estimation
  // do.
  double MarginAt(double samples) const { return margin * std::max(1.0, kLarge.low / samples); }

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(has_hidden_units, tolerance, margin, candidates, looks);
  }
};

Standard StandardOf(const Settings& settings, const std::string& name);

// The rows of one learner at one number of variables. Sample sizes may differ in their number of
// targets, and a learner that failed its pilot has no cross-validation.
struct Arm {
  Table methods;
  Table curves;
  Standard standard;
  std::string label;
  Table targets;
  std::vector<Choice> choices;
  std::string objection;  // As a Trial's.

  bool Has(const MethodStyle& method) const;
  Draws Column(const MethodStyle& method, double samples, std::string_view column) const;
  // kl_true of method `a` less that of `b`, at one sample size.
  Draws Gap(const MethodStyle& a, const MethodStyle& b, double samples) const;
};

// `a` less `b`, on the targets that both have.
Draws OnSharedTargets(Draws a, Draws b);

// Why the arm's fits did not do their job; empty if they did.
std::string ObjectionTo(const Arm& arm);

// Of the study `name`: the longest schedule first, and exact likelihood last.
std::vector<Arm> ArmsOf(const Results& results, const std::string& name, size_t variables);
// At the number of variables that the settings name first.
std::vector<Arm> MainArms(const Results& results, const std::string& name);

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_ARM_H_
