// What a person may ask of a fit, and what is chosen for them when they do not.
#ifndef BOLTZLAB_CORE_WORKFLOW_OPTIONS_H_
#define BOLTZLAB_CORE_WORKFLOW_OPTIONS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/select/l1_ebic.h"

namespace boltzlab {

// How the edges among visible units are chosen.
enum class Selector : uint8_t {
  kFull,
  kNone,
  kCifHtest,
  kCifCv,
  kRandCv,
  kCifConditional,
  kL1Ebic
};
inline constexpr std::array<std::string_view, 7> kSelectorNames = {
    "full", "none", "cif-htest", "cif-cv", "rand-cv", "cif-conditional", "l1-ebic"};

enum class LearnerKind : uint8_t {
  kAuto,
  kExact,
  kCd,
  kPersistentCd,
  kPseudoLikelihood,
  kProjection
};
inline constexpr std::array<std::string_view, 6> kLearnerNames = {"auto", "ml", "cd",
                                                                  "pcd",  "pl", "ip"};

// Each throws InputError for an unknown name.
Selector SelectorNamed(std::string_view name);
LearnerKind LearnerNamed(std::string_view name);

struct FitOptions {
  size_t hidden = 0;
  std::optional<Selector> selector;  // See SelectorFor.
  LearnerKind learner = LearnerKind::kAuto;
  // The fit maximises the mean log-likelihood less l2 / 2 times the sum of the squared weights.
  std::optional<double> l2;  // See PenaltyFor.
  double alpha = 0.05;       // Of cif-htest and cif-conditional.
  // Of l1-ebic. Without a refit the model holds the averaged node-wise estimates.
  double gamma = 0.25;
  EdgeRule rule = EdgeRule::kAnd;
  bool refit = false;
  // Of cd and pcd.
  std::optional<double> rate;
  std::optional<size_t> epochs;
  size_t batch = 64;
};

// Throws InputError if the options are out of range, at odds, or too much for these variables.
void Validate(const FitOptions& options, size_t variables);

// A notice for each option that is off its default, and that the selector or learner never reads.
std::vector<std::string> UnusedOptions(const FitOptions& options, size_t variables);

// By default l1-ebic, which is then refitted; with hidden units, none.
Selector SelectorFor(const FitOptions& options);

// Never kAuto: exact likelihood where that is quick, and else pseudo-likelihood or persistent CD.
LearnerKind LearnerFor(const FitOptions& options, size_t variables);

// Whether the selector's own estimates are the model, so that no learner runs.
bool KeepsLassoEstimates(const FitOptions& options);

// By default a normal prior on each weight, which narrows as the units get more neighbours.
double PenaltyFor(const FitOptions& options, const BoltzmannMachine& machine, size_t rows);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_OPTIONS_H_
