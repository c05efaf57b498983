// From evidence to a verdict and a grade; docs/verdicts.md gives the rules in words. A setting is
// for the claim if every piece holds and against it if one fails, and only admissible settings
// count.
#ifndef BOLTZLAB_EXPERIMENTS_CLAIMS_JUDGE_H_
#define BOLTZLAB_EXPERIMENTS_CLAIMS_JUDGE_H_

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "experiments/claims/claim.h"

namespace boltzlab {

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
  double tail = 0;                // The chance with which each of its intervals may miss.
  std::vector<Trial> unmeasured;  // Settings that were given up as not admissible.
  SettingCounts counts;
  Grade grade = Grade::kNotTested;
  std::vector<std::string> parts_that_hold;
  std::vector<std::string> parts_that_fail;
  std::optional<Decider> decider;  // If it depends on settings.

  Verdict verdict() const {
    return trials.empty() && unmeasured.empty() ? Verdict::kNotTested : counts.verdict();
  }
  // The piece that settles a trial: its worst, or its best if one is enough.
  const Evidence& Deciding(const Trial& trial) const;
  Verdict VerdictUnder(const Trial& trial) const;
  // The trial to quote: the first admissible one that agrees with the verdict. Null if none was
  // made.
  const Trial* Quoted() const;
};

// Trials without evidence are taken out.
Judgement Judge(Claim claim);

// The sources of the evidence on which the claim, or a part of its range, still turns under some
// admissible setting. Its standard is stricter than Judge's, so that what is left alone stays
// decided when other settings join it.
std::set<std::string> UndecidedSources(Claim claim);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_CLAIMS_JUDGE_H_
