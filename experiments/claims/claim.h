// What a paper says, or what we ask, with the evidence under each setting that was tried. A study
// declares claims, and judge.h says what follows from them.
#ifndef BOLTZLAB_EXPERIMENTS_CLAIMS_CLAIM_H_
#define BOLTZLAB_EXPERIMENTS_CLAIMS_CLAIM_H_

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/claims/evidence.h"

namespace boltzlab {

struct Paper {
  std::string_view key;  // Empty for our own questions.
  std::string_view authors;

  bool operator==(const Paper&) const = default;
};

inline constexpr Paper kZhao{"zhao", "Zhao et al."};
inline constexpr Paper kZhang{"zhang", "Zhang"};
inline constexpr std::array kPapers = {kZhao, kZhang};

enum class Role : uint8_t {
  kCentral,  // The abstract or the conclusion rests on it.
  kSupporting,
  kIdentity,
  kQuestion,  // Ours, and in no tally.
};

// Of the statement as printed.
enum class Verdict : uint8_t {
  kReproduced,
  kNotReproduced,
  kDependsOnSettings,
  kInconclusive,
  kNotTested,
};

enum class Grade : uint8_t {
  kHolds,
  kHoldsWithACorrection,
  kHoldsInPart,
  kDependsOnSettings,
  kDoesNotHold,
  kUndecided,
  kNotTested,
};

std::string_view NameOf(Role role);
std::string_view NameOf(Verdict verdict);
std::string_view NameOf(Grade grade);

// One thing that a paper leaves open, and the value taken for it.
struct Choice {
  std::string factor;  // As it stands in a sentence: "the learner".
  std::string level;   // It makes sense alone: "CD-1", "10 hidden units".

  bool operator==(const Choice&) const = default;
};

// `learner` is "cd", "pcd" or "ml", and `k` its number of Gibbs sweeps.
Choice LearnerChoice(std::string_view learner, std::string_view k);

// A claim under one setting.
struct Trial {
  std::vector<Choice> choices;  // None, if the claim leaves nothing open.
  std::vector<Evidence> evidence;
  std::string objection;  // Why its fits did not do their job; empty if it is admissible.

  bool admissible() const { return objection.empty(); }
  std::string setting() const;
};

struct Claim {
  std::string id;
  Paper paper;
  Role role = Role::kSupporting;
  std::string place;
  std::string statement;
  std::string paper_value;
  std::string rule;
  std::vector<Trial> trials;         // The run's own settings first.
  bool one_piece_is_enough = false;  // For a statement that something exists.
  // A small change to the statement, as it would follow "it holds", and the evidence for the
  // result.
  std::string mend;
  std::vector<Evidence> mended;
  std::map<Grade, std::string> remarks;  // Each is shown only beside its grade.
  std::string proof;  // Where the docs give the argument, if the evidence only illustrates one.
  // Factors that do not enter its evidence, and so cannot decide it.
  std::vector<std::string> beside_the_point;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_CLAIMS_CLAIM_H_
