#include "experiments/claims/claim.h"

#include "core/base/text.h"

namespace boltzlab {

std::string_view NameOf(Role role) {
  constexpr std::array kNames = {"central", "supporting", "identity", "question"};
  return kNames[static_cast<size_t>(role)];
}

std::string_view NameOf(Verdict verdict) {
  constexpr std::array kNames = {"reproduced", "not reproduced", "depends on settings",
                                 "inconclusive", "not tested"};
  return kNames[static_cast<size_t>(verdict)];
}

std::string_view NameOf(Grade grade) {
  constexpr std::array kNames = {"holds",         "holds with a correction",
                                 "holds in part", "depends on settings",
                                 "does not hold", "undecided",
                                 "not tested"};
  return kNames[static_cast<size_t>(grade)];
}

Choice LearnerChoice(std::string_view learner, std::string_view k) {
  if (learner == "ml") return {"the learner", "exact"};
  return {"the learner", (learner == "pcd" ? "PCD-" : "CD-") + std::string(k)};
}

std::string Trial::setting() const {
  std::vector<std::string> levels;
  for (const Choice& choice : choices) levels.push_back(choice.level);
  return Join(levels, ", ");
}

}  // namespace boltzlab
