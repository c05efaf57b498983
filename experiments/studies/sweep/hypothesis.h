// A claim about a sweep, as paired comparisons that are made in each arm.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_HYPOTHESIS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_HYPOTHESIS_H_

#include <cmath>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/claims/claim.h"
#include "experiments/studies/sweep/arm.h"

namespace boltzlab::sweep {

// Sample sizes, both ends included. The paper's text names these three groups.
struct Sizes {
  double low;
  double high;
};
inline constexpr Sizes kSmall{0, 500};
inline constexpr Sizes kMiddle{700, 1100};
inline constexpr Sizes kLarge{1500, HUGE_VAL};

using Rule = std::function<Outcome(const Interval&)>;

inline Outcome Negative(const Interval& interval) { return Below(interval, 0); }
inline Outcome Positive(const Interval& interval) { return Above(interval, 0); }

// Gathers one arm's evidence for one claim.
class Comparisons {
 public:
  explicit Comparisons(const Arm& arm) : arm_(arm) {}

  // kl_true of one method less another's.
  void Gap(const MethodStyle& a, const MethodStyle& b, Sizes sizes, const Rule& rule);
  void GapOverAllSizes(const MethodStyle& a, const MethodStyle& b, const Rule& rule);
  // CIF less Rand with equally many edges, averaged over the ratios.
  void CurveGap(std::string_view column, Sizes sizes, const Rule& rule);
  void GainFades(const MethodStyle& method);
  void MostlyPicks(const MethodStyle& method, const MethodStyle& trivial, Sizes sizes);

  // None, if the run lacks a group of sizes that the claim speaks of.
  std::vector<Evidence> evidence() const { return complete_ ? evidence_ : std::vector<Evidence>(); }

 private:
  std::vector<double> Among(const Table& rows, Sizes sizes);
  void Add(std::string measure, const Draws& draws, const Rule& rule);

  const Arm& arm_;
  std::vector<Evidence> evidence_;
  bool complete_ = true;
};

struct Hypothesis {
  Claim claim;
  std::function<void(Comparisons&)> test;
};

std::vector<Claim> TestHypotheses(const std::vector<Hypothesis>& hypotheses,
                                  std::span<const Arm> arms);

// That CIF does, at equal size. `model` ends the statement.
Hypothesis FitsTheSampleBetter(const char* id, const char* place, const std::string& model);

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_HYPOTHESIS_H_
