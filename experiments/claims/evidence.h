// A piece of evidence is one number, and the rule by which its interval holds, fails or is unclear.
// How wide the interval is depends on how many others the claim has, so judge.h fills that in.
#ifndef BOLTZLAB_EXPERIMENTS_CLAIMS_EVIDENCE_H_
#define BOLTZLAB_EXPERIMENTS_CLAIMS_EVIDENCE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "core/base/statistics.h"

namespace boltzlab {

enum class Outcome : uint8_t { kFails, kUnclear, kHolds };

// Each rule holds or fails only when the whole interval says so.
struct Rule {
  std::function<Outcome(const Interval&)> decide;
  std::string needs;  // Where the value must lie: "below -0.002".

  Outcome operator()(const Interval& interval) const { return decide(interval); }
};

Rule Below(double limit);
Rule Above(double limit);
Rule AtMost(double limit);
Rule AtLeast(double limit);
Rule Within(double centre, double margin);
// By more than `margin`. Holding and failing meet at that one limit, so a narrower interval around
// the same value never reverses an outcome.
inline Rule Lower(double margin) { return Below(-margin); }
inline Rule Higher(double margin) { return Above(margin); }

struct Share {
  size_t count = 0;
  size_t total = 0;
};

// An exact number, a mean over replicates, or a share of them.
using Measured = std::variant<double, Moments, Share>;

// Student's for a mean and Clopper and Pearson's for a share. It misses with probability `tail`.
Interval IntervalOf(const Measured& measured, double tail);

inline Interval Exactly(double value) { return {value, value, value}; }

// "0.0123 [0.0101, 0.0145]".
std::string Format(const Interval& interval);

struct Evidence {
  std::string measure;
  Measured value;
  Rule rule;
  std::string part;  // Of the claim's range, such as "N = 100", if the claim has parts.
  // At how many numbers of replicates its run could have stopped. Each look gets an equal share of
  // the chance to miss, so the interval is valid whichever of them was the last.
  size_t looks = 1;
  std::vector<std::string> sources;  // What the study must add replicates to, to narrow it.

  Interval interval;
  Outcome outcome = Outcome::kUnclear;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_CLAIMS_EVIDENCE_H_
