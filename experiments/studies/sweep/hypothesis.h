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

// Makes a rule from the margin within which two methods are similar.
using Relation = Rule (*)(double margin);

inline Rule Similar(double margin) { return Within(0, margin); }

// Gathers one arm's evidence for one claim.
class Comparisons {
 public:
  Comparisons(const Arm& arm, double margin) : arm_(arm), margin_(margin) {}

  // kl_true of one method less another's. Below the large sizes the margin grows as 1 / N, as the
  // errors of estimation do.
  void Gap(const MethodStyle& a, const MethodStyle& b, Sizes sizes, Relation relation);
  // CIF less Rand with equally many edges, averaged over the ratios. The margin does not grow.
  void CurveGap(std::string_view column, Sizes sizes, Relation relation);
  void GainsOverAllSizes(const MethodStyle& method);
  void GainFades(const MethodStyle& method);
  void MostlyPicks(const MethodStyle& method, const MethodStyle& trivial, Sizes sizes);
  void FitsFewerModels(const MethodStyle& a, const MethodStyle& b);

  // None, if the run lacks something that the claim speaks of.
  std::vector<Evidence> evidence() const { return complete_ ? evidence_ : std::vector<Evidence>(); }

  bool rests_on_curves_alone() const { return curve_pieces_ == evidence_.size(); }

 private:
  std::vector<double> Among(const Table& rows, Sizes sizes);

  const Arm& arm_;
  double margin_;
  std::vector<Evidence> evidence_;
  size_t curve_pieces_ = 0;
  bool complete_ = true;
};

struct Hypothesis {
  Claim claim;
  std::function<void(Comparisons&)> test;
};

std::vector<Claim> TestHypotheses(const std::vector<Hypothesis>& hypotheses,
                                  std::span<const Arm> arms, double margin);

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_HYPOTHESIS_H_
