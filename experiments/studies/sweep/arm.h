// A sweep's tables, split by learner.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_ARM_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_ARM_H_

#include <array>
#include <string>
#include <vector>

#include "experiments/claims/analysis.h"
#include "experiments/studies/study.h"

namespace boltzlab::sweep {

inline constexpr std::array kMethods = {kFull, kNone, kRandCv, kCifCv, kCifHtest};
inline constexpr std::array kSelectors = {kRandCv, kCifCv, kCifHtest};

inline constexpr const char* kScoreFactor = "what cross-validation scores";
inline constexpr const char* kSizesFactor = "how many sizes cross-validation tries";

// The rows of one learner at one number of variables.
struct Arm {
  std::string label;
  Table methods;
  Table curves;
  Table targets;
  std::vector<Choice> choices;
  std::string objection;  // As a Trial's.

  // kl_true of method `a` less that of `b`, at one sample size.
  Draws Gap(const MethodStyle& a, const MethodStyle& b, double samples) const;
};

// Of the study `name`: the longest schedule first, and exact likelihood last.
std::vector<Arm> ArmsOf(const Results& results, const std::string& name, size_t variables);
// At the number of variables that the settings name first.
std::vector<Arm> MainArms(const Results& results, const std::string& name);

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_ARM_H_
