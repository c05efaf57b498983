#include "experiments/claims/judge.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/math.h"

namespace boltzlab {
namespace {

constexpr double kRate = 0.05;  // Of decisive intervals that miss.

void Weigh(std::vector<Evidence>& evidence, double tail) {
  for (Evidence& piece : evidence) {
    piece.interval = IntervalOf(piece.value, tail / static_cast<double>(piece.looks));
    piece.outcome = piece.rule(piece.interval);
  }
}

// Of m intervals, the R that decide something may each miss with probability 0.05 R / m, for the
// largest R that bears itself out (Benjamini and Yekutieli, 2005). So at most 5% of the decisive
// ones are expected to miss, and a lone one among many is held to Bonferroni's standard.
double CorrectedTail(const Claim& claim) {
  std::vector<Evidence> pieces = claim.mended;
  for (const Trial& trial : claim.trials) {
    if (trial.admissible()) std::ranges::copy(trial.evidence, std::back_inserter(pieces));
  }
  std::erase_if(pieces,
                [](const Evidence& piece) { return std::holds_alternative<double>(piece.value); });
  if (pieces.empty()) return kRate;
  for (size_t assumed = pieces.size();;) {
    const double tail = kRate * static_cast<double>(assumed) / static_cast<double>(pieces.size());
    Weigh(pieces, tail);
    const size_t unclear = std::ranges::count(pieces, Outcome::kUnclear, &Evidence::outcome);
    const size_t decisive = std::max<size_t>(1, pieces.size() - unclear);
    if (decisive >= assumed) return tail;
    assumed = decisive;
  }
}

// The entry of `key` in a list that keeps the order in which keys first came.
template <class Value>
Value& EntryOf(std::vector<std::pair<std::string, Value>>& list, const std::string& key) {
  const auto found = std::ranges::find(list, key, &std::pair<std::string, Value>::first);
  return (found != list.end() ? *found : list.emplace_back(key, Value())).second;
}

void JudgeParts(Judgement& claim) {
  std::vector<std::pair<std::string, SettingCounts>> parts;
  for (const Trial& trial : claim.trials) {
    if (!trial.admissible()) continue;
    std::map<std::string, Outcome> worst;
    for (const Evidence& piece : trial.evidence) {
      if (piece.part.empty()) continue;
      EntryOf(parts, piece.part);
      Outcome& outcome = worst.try_emplace(piece.part, piece.outcome).first->second;
      outcome = std::min(outcome, piece.outcome);
    }
    for (const auto& [part, outcome] : worst) EntryOf(parts, part).Add(outcome);
  }
  // A part that only a few settings reach can widen the range, but cannot be all of it.
  bool well_tried = false;
  for (const auto& [part, counts] : parts) {
    if (counts.verdict() == Verdict::kNotReproduced) claim.parts_that_fail.push_back(part);
    if (counts.verdict() != Verdict::kReproduced) continue;
    claim.parts_that_hold.push_back(part);
    well_tried |= counts.tried == claim.counts.tried;
  }
  if (!well_tried) claim.parts_that_hold.clear();
}

// From -1 if all are against to 1 if all are in favour.
double Leaning(const SettingCounts& counts) {
  return (static_cast<double>(counts.in_favour) - static_cast<double>(counts.against)) /
         static_cast<double>(counts.tried);
}

// The variance of the outcomes within the factor's levels. Its degrees of freedom keep a factor
// from winning just by having many levels.
double Unexplained(const Decider& decider) {
  double squares = 0;
  double freedom = 0;
  for (const auto& [level, counts] : decider.levels) {
    const auto tried = static_cast<double>(counts.tried);
    squares +=
        static_cast<double>(counts.in_favour + counts.against) - tried * Square(Leaning(counts));
    freedom += tried - 1;
  }
  return decider.levels.size() < 2 ? HUGE_VAL : freedom > 0 ? squares / freedom : 1;
}

std::optional<Decider> DeciderOf(const Judgement& claim) {
  std::vector<std::pair<std::string, Decider>> factors;
  for (const Trial& trial : claim.trials) {
    for (const Choice& choice : trial.choices) {
      if (std::ranges::count(claim.beside_the_point, choice.factor) == 0)
        EntryOf(factors, choice.factor);
    }
  }
  std::optional<Decider> best;
  for (auto& [factor, decider] : factors) {
    SettingCounts with_factor;
    for (const Trial& trial : claim.trials) {
      if (!trial.admissible() || trial.choices.empty()) continue;
      // A setting may lack the factor, as an exact fit lacks a rate. Its first choice is the cause.
      const auto choice = std::ranges::find(trial.choices, factor, &Choice::factor);
      EntryOf(decider.levels, (choice == trial.choices.end() ? trial.choices[0] : *choice).level)
          .Add(claim.Deciding(trial).outcome);
      if (choice != trial.choices.end()) with_factor.Add(claim.Deciding(trial).outcome);
    }
    if (with_factor.verdict() != Verdict::kDependsOnSettings) continue;
    decider.factor = factor;
    if (!best || Unexplained(decider) < Unexplained(*best)) best = decider;
  }
  if (best) {
    std::ranges::stable_sort(best->levels, std::greater(),
                             [](const auto& level) { return Leaning(level.second); });
  }
  return best;
}

Grade GradeOf(const Judgement& claim) {
  const Verdict verdict = claim.verdict();
  if (verdict == Verdict::kNotTested) return Grade::kNotTested;
  if (verdict == Verdict::kReproduced) return Grade::kHolds;
  if (verdict == Verdict::kDependsOnSettings) return Grade::kDependsOnSettings;
  // A correction without evidence may hold or not.
  if (verdict == Verdict::kNotReproduced && !claim.mend.empty() && claim.mended.empty())
    return Grade::kUndecided;
  if (verdict == Verdict::kNotReproduced && !claim.mended.empty()) {
    const Outcome mended = std::ranges::min(claim.mended, {}, &Evidence::outcome).outcome;
    if (mended == Outcome::kHolds) return Grade::kHoldsWithACorrection;
    if (mended == Outcome::kUnclear) return Grade::kUndecided;
  }
  if (!claim.parts_that_hold.empty()) return Grade::kHoldsInPart;
  return verdict == Verdict::kNotReproduced ? Grade::kDoesNotHold : Grade::kUndecided;
}

}  // namespace

void SettingCounts::Add(Outcome outcome) {
  ++tried;
  in_favour += outcome == Outcome::kHolds ? 1 : 0;
  against += outcome == Outcome::kFails ? 1 : 0;
}

Verdict SettingCounts::verdict() const {
  if (in_favour > 0 && against > 0) return Verdict::kDependsOnSettings;
  if (2 * in_favour > tried) return Verdict::kReproduced;
  return 2 * against > tried ? Verdict::kNotReproduced : Verdict::kInconclusive;
}

const Evidence& Judgement::Deciding(const Trial& trial) const {
  return one_piece_is_enough ? *std::ranges::max_element(trial.evidence, {}, &Evidence::outcome)
                             : *std::ranges::min_element(trial.evidence, {}, &Evidence::outcome);
}

Verdict Judgement::VerdictUnder(const Trial& trial) const {
  SettingCounts alone;
  alone.Add(Deciding(trial).outcome);
  return alone.verdict();
}

const Trial* Judgement::Quoted() const {
  if (trials.empty()) return nullptr;
  return &*std::ranges::max_element(trials, {}, [&](const Trial& trial) {
    return std::pair(trial.admissible(), VerdictUnder(trial) == verdict());
  });
}

Judgement Judge(Claim claim) {
  Judgement judged{std::move(claim)};
  for (const Trial& trial : judged.trials) {
    if (trial.evidence.empty() && !trial.admissible()) judged.unmeasured.push_back(trial);
  }
  std::erase_if(judged.trials, [](const Trial& trial) { return trial.evidence.empty(); });
  if (judged.trials.empty()) judged.unmeasured.clear();  // The claim was not tested at all.
  judged.tail = CorrectedTail(judged);
  Weigh(judged.mended, judged.tail);
  for (Trial& trial : judged.trials) {
    Weigh(trial.evidence, judged.tail);
    if (trial.admissible()) judged.counts.Add(judged.Deciding(trial).outcome);
  }
  JudgeParts(judged);
  judged.grade = GradeOf(judged);
  if (judged.grade == Grade::kDependsOnSettings) judged.decider = DeciderOf(judged);
  return judged;
}

std::set<std::string> UndecidedSources(Claim claim) {
  constexpr double kStricter = 4;
  const Outcome settling = claim.one_piece_is_enough ? Outcome::kHolds : Outcome::kFails;
  std::set<std::string> sources;
  for (Trial& trial : claim.trials) {
    if (!trial.admissible()) continue;
    Weigh(trial.evidence, kRate / kStricter);
    std::set<std::string> settled;
    for (const Evidence& piece : trial.evidence) {
      if (piece.outcome == settling) settled.insert(piece.part);
    }
    for (const Evidence& piece : trial.evidence) {
      if (piece.outcome == Outcome::kUnclear && !settled.contains(piece.part))
        sources.insert(piece.sources.begin(), piece.sources.end());
    }
  }
  return sources;
}

}  // namespace boltzlab
