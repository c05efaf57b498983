// From evidence to a verdict and a grade; docs/verdicts.md gives the rules in words. A setting is
// for the claim if every piece holds and against it if one fails, and only admissible settings
// count.
#ifndef BOLTZLAB_EXPERIMENTS_CLAIMS_JUDGE_H_
#define BOLTZLAB_EXPERIMENTS_CLAIMS_JUDGE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "experiments/claims/claim.h"

namespace boltzlab {

// "Nearly all" of the admissible settings is at least this share of them.
inline constexpr double kNearlyAll = 0.9;

// Of admissible settings.
struct SettingCounts {
  size_t in_favour = 0;
  size_t against = 0;
  size_t tried = 0;

  void Add(Outcome outcome);
  Verdict verdict() const;
};

// The factor that best tells the settings for a claim from those against it.
struct Decider {
  std::string factor;
  std::vector<std::pair<std::string, SettingCounts>> levels;  // The most favourable first.
};

// A claim with every interval and outcome filled in.
struct Judgement : Claim {
  double tail = 0;  // The chance with which each of its intervals may miss.
  SettingCounts counts;
  Grade grade = Grade::kNotTested;
  std::vector<std::string> parts_that_hold;
  std::vector<std::string> parts_that_fail;
  std::optional<Decider> decider;  // If it depends on settings.

  Verdict verdict() const { return trials.empty() ? Verdict::kNotTested : counts.verdict(); }
  // The piece that settles a trial: its worst, or its best if one is enough.
  const Evidence& Deciding(const Trial& trial) const;
  Verdict VerdictUnder(const Trial& trial) const;
  // The trial to quote: the first admissible one that agrees with the verdict. Null if none was
  // made.
  const Trial* Quoted() const;
};

// Trials without evidence are dropped.
Judgement Judge(Claim claim);

// How many replicates would decide `trial`, if its means and spreads stayed as they are. Nothing if
// a thousand times as many would not.
std::optional<size_t> ReplicatesToDecide(const Judgement& claim, const Trial& trial);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_CLAIMS_JUDGE_H_
