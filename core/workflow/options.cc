#include "core/workflow/options.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/base/text.h"
#include "core/geometry/coordinates.h"
#include "core/io/model_file.h"
#include "core/select/refit.h"

namespace boltzlab {
namespace {

size_t IndexOf(std::string_view name, std::span<const std::string_view> names,
               std::string_view what) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  throw InputError("{} is one of {}, not '{}'", what,
                   Join(std::vector<std::string>(names.begin(), names.end()), ", "), name);
}

bool IsContrastive(LearnerKind learner) {
  return learner == LearnerKind::kCd || learner == LearnerKind::kPersistentCd;
}

void ValidateRanges(const FitOptions& options) {
  const auto check = [](bool good, std::string_view flag, auto value, std::string_view range) {
    if (!good) throw InputError("{} is {}, and must be {}", flag, value, range);
  };
  constexpr size_t kMostEpochs = 1'000'000;
  const double l2 = options.l2.value_or(0);
  const double rate = options.rate.value_or(1);
  const size_t epochs = options.epochs.value_or(1);
  check(options.hidden <= kMaxHiddenUnits, "--hidden", options.hidden,
        fmt::format("at most {}", kMaxHiddenUnits));
  check(l2 >= 0 && l2 <= 1e6, "--l2", l2, "from 0 to 1e6");
  check(options.alpha > 0 && options.alpha < 1, "--alpha", options.alpha, "between 0 and 1");
  check(options.gamma >= 0 && std::isfinite(options.gamma), "--gamma", options.gamma, "at least 0");
  check(rate > 0, "--rate", rate, "above 0");
  check(epochs > 0 && epochs <= kMostEpochs, "--epochs", epochs,
        fmt::format("1 to {}", kMostEpochs));
  check(options.batch > 0, "--batch", options.batch, "at least 1");
}

}  // namespace

Selector SelectorNamed(std::string_view name) {
  return static_cast<Selector>(IndexOf(name, kSelectorNames, "the selector"));
}

LearnerKind LearnerNamed(std::string_view name) {
  return static_cast<LearnerKind>(IndexOf(name, kLearnerNames, "the learner"));
}

void Validate(const FitOptions& options, size_t variables) {
  ValidateRanges(options);
  const LearnerKind learner = LearnerFor(options, variables);
  if (learner == LearnerKind::kPseudoLikelihood && options.hidden > 0) {
    throw InputError("--learner pl cannot fit hidden units; use pcd");
  }
  const size_t enumerated = variables + (learner == LearnerKind::kProjection ? options.hidden : 0);
  if ((learner == LearnerKind::kExact || learner == LearnerKind::kProjection) &&
      enumerated > kMaxEnumeratedVariables) {
    throw InputError(
        "an exact learner visits every state of at most {} units, not {}; use --learner auto",
        kMaxEnumeratedVariables, enumerated);
  }
  if ((options.rate || options.epochs) && !IsContrastive(learner)) {
    throw InputError("--rate and --epochs are for --learner cd or pcd");
  }
}

std::vector<std::string> UnusedOptions(const FitOptions& options, size_t variables) {
  std::vector<std::string> notices;
  const auto check = [&](auto option, bool used, std::string_view flag, std::string_view user) {
    if (used || options.*option == FitOptions().*option) return;
    notices.push_back(fmt::format("{} has no effect here; it is for {}", flag, user));
  };
  const Selector selector = SelectorFor(options);
  check(&FitOptions::alpha,
        selector == Selector::kCifHtest || selector == Selector::kCifConditional, "--alpha",
        "--select cif-htest or cif-conditional");
  check(&FitOptions::gamma, selector == Selector::kL1Ebic, "--gamma", "--select l1-ebic");
  check(&FitOptions::rule, selector == Selector::kL1Ebic, "--rule", "--select l1-ebic");
  check(&FitOptions::batch, IsContrastive(LearnerFor(options, variables)), "--batch",
        "--learner cd or pcd");
  return notices;
}

Selector SelectorFor(const FitOptions& options) {
  return options.selector.value_or(options.hidden > 0 ? Selector::kNone : Selector::kL1Ebic);
}

LearnerKind LearnerFor(const FitOptions& options, size_t variables) {
  if (options.learner != LearnerKind::kAuto) return options.learner;
  if (options.rate || options.epochs) return LearnerKind::kPersistentCd;
  constexpr size_t kMostExact = 20;
  // Each hidden unit takes a pass over the states, and L-BFGS takes hundreds of steps.
  constexpr size_t kMostHiddenStates = size_t{1} << 18;
  if (variables <= kMostExact && options.hidden << variables <= kMostHiddenStates) {
    return LearnerKind::kExact;
  }
  return options.hidden > 0 ? LearnerKind::kPersistentCd : LearnerKind::kPseudoLikelihood;
}

bool KeepsLassoEstimates(const FitOptions& options) {
  return options.selector == Selector::kL1Ebic && !options.refit && options.hidden == 0 &&
         options.learner == LearnerKind::kAuto && !options.l2;
}

double PenaltyFor(const FitOptions& options, const BoltzmannMachine& machine, size_t rows) {
  // The prior variance of a unit's field, were all of its neighbours on.
  constexpr double kFieldVariance = 32;
  const double degree =
      2 * static_cast<double>(machine.edges().size()) / static_cast<double>(machine.units());
  const double precision = std::max(1 / Square(kWeightPriorSd), degree / kFieldVariance);
  return options.l2.value_or(precision / static_cast<double>(rows));
}

}  // namespace boltzlab
