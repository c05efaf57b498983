// A claim about a sweep, as paired comparisons that are made in each arm.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_HYPOTHESIS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_HYPOTHESIS_H_

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/claims/claim.h"
#include "experiments/studies/sweep/arm.h"

namespace boltzlab::sweep {

// Makes a rule from the margin within which two methods are similar.
using Relation = Rule (*)(double margin);

inline Rule Similar(double margin) { return Within(0, margin); }

// Gathers one arm's evidence for one claim. Each sample size is a part of the claim's range.
class Comparisons {
 public:
  explicit Comparisons(const Arm& arm) : arm_(arm) {}

  // kl_true of one method less another's. The margin is at least `share_of_worth` of what all edges
  // gain over none.
  void Gap(const MethodStyle& a, const MethodStyle& b, Sizes sizes, Relation relation,
           double share_of_worth = 0);
  // CIF less Rand with equally many edges, averaged over the ratios. The margin does not grow.
  void CurveGap(std::string_view column, Sizes sizes, Relation relation);
  void GainFades(const MethodStyle& method);
  void MostlyPicks(const MethodStyle& method, const MethodStyle& trivial, Sizes sizes);
  void FitsFewerModels(const MethodStyle& a, const MethodStyle& b);
  // Makes one part of the pieces that have been added since the last call. Without a name they are
  // in no part, as suits a statement that no single sample size bears out.
  void JoinParts(const std::string& name = "");

  // Of the run's sample sizes, if that one is among the paper's small or large ones.
  Sizes Smallest() const;
  Sizes Largest() const;

  const Arm& arm() const { return arm_; }
  // None, if the run lacks something that the claim speaks of.
  std::vector<Evidence> evidence() const { return complete_ ? evidence_ : std::vector<Evidence>(); }
  // Whether the arm's settings can test the claim at all.
  bool applies() const { return applies_; }
  bool rests_on_curves_alone() const { return curve_pieces_ == evidence_.size(); }

 private:
  std::vector<double> Among(const Table& rows, Sizes sizes);
  void Add(Evidence piece, std::vector<std::string> sources);
  void AddMean(std::string measure, const Draws& draws, Rule rule, std::string part,
               std::vector<std::string> sources);

  const Arm& arm_;
  std::vector<Evidence> evidence_;
  size_t curve_pieces_ = 0;
  size_t joined_ = 0;
  bool complete_ = true;
  bool applies_ = true;
};

// CIF-Htest is worse than CIF-CV on the smallest sample, and stands in `kAtLast` to it on the
// largest.
template <Relation kAtLast>
void TestOvertakes(Comparisons& compare) {
  compare.Gap(kCifHtest, kCifCv, compare.Smallest(), Higher);
  compare.Gap(kCifHtest, kCifCv, compare.Largest(), kAtLast);
  compare.JoinParts();
}

struct Hypothesis {
  Claim claim;
  std::function<void(Comparisons&)> test;
};

std::vector<Claim> TestHypotheses(const std::vector<Hypothesis>& hypotheses,
                                  std::span<const Arm> arms);

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_HYPOTHESIS_H_
