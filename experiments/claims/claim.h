// A paper's claim, and how its verdict follows from evidence. A piece of evidence is one number
// with its interval, which holds, fails or is unclear by a stated rule. Under one setting, the
// claim is not reproduced if any piece fails, reproduced if all hold, and otherwise inconclusive.
// Over several settings, those that are conclusive decide, and if they disagree it depends on the
// settings.
#ifndef BOLTZLAB_EXPERIMENTS_CLAIMS_CLAIM_H_
#define BOLTZLAB_EXPERIMENTS_CLAIMS_CLAIM_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/statistics.h"
#include "experiments/harness/regression.h"
#include "experiments/harness/table.h"
#include "report/document.h"

namespace boltzlab {

enum class Outcome : uint8_t { kFails, kUnclear, kHolds };

// The rules. Each holds or fails only when the whole interval says so.
Outcome Below(const Interval& interval, double limit);
Outcome Above(const Interval& interval, double limit);
Outcome AtMost(const Interval& interval, double limit);
Outcome Within(const Interval& interval, double centre, double margin);

inline Interval Exactly(double value) { return {value, value, value}; }

struct Evidence {
  std::string setting;  // Such as the learner; empty if the claim has only one.
  std::string measure;
  Interval interval;
  Outcome outcome = Outcome::kUnclear;
};

enum class Verdict : uint8_t {
  kReproduced,
  kNotReproduced,
  kDependsOnSettings,
  kInconclusive,
  kNotTested,
};

std::string_view NameOf(Verdict verdict);

struct Claim {
  std::string id;
  std::string place;  // In the paper.
  std::string statement;
  std::string paper_value;
  std::string rule;
  std::vector<Evidence> evidence;  // None: not tested.
  // Where the docs give the argument, for a claim that rests on one; the evidence illustrates it.
  std::string proof;
  std::string remark;

  Verdict verdict() const;
  Verdict VerdictUnder(const std::string& setting) const;
  // "CD-1: inconclusive; exact: reproduced", or "" if there is one setting.
  std::string BySetting() const;
  // The first piece of the kind that settled the verdict. Null if there is no evidence.
  const Evidence* Deciding() const;
};

TableSchema ClaimsSchema();
Table ClaimsTable(std::span<const Claim> claims);

// "12 reproduced, 9 not reproduced, ...".
std::string CountVerdicts(std::span<const Claim> claims);

// Adds to `check` each verdict that differs. Borderline verdicts move with the seed, so only a
// reversal, or a claim that is no longer tested, is a failure; the others are notes. With
// `few_replicates` chance alone reverses verdicts, so that is a note too if the value moved.
void FlagChangedVerdicts(const Table& run, const Table& reference, TableCheck& check,
                         bool few_replicates = false);

// "0.0123 [0.0101, 0.0145]".
std::string Format(const Interval& interval);

// The ledger, and then the rule and all the evidence of each claim.
Section VerdictsSection(std::span<const Claim> claims);
Section EvidenceSection(std::span<const Claim> claims);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_CLAIMS_CLAIM_H_
