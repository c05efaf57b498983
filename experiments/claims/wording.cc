#include "experiments/claims/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/base/text.h"

namespace boltzlab {
namespace {

// "a, b and c", or "N = 1, 2 and 3".
std::string Listed(std::vector<std::string> items) {
  if (items.size() < 2) return Join(items, "");
  if (const size_t equals = items[0].find("= "); equals != std::string::npos) {
    const std::string name = items[0].substr(0, equals + 2);
    for (std::string& item : std::span(items).subspan(1)) {
      if (item.starts_with(name)) item.erase(0, name.size());
    }
  }
  return fmt::format("{} and {}", Join(std::span(items).first(items.size() - 1), ", "),
                     items.back());
}

std::string Capitalised(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(text[0]));
  return text;
}

std::string Dependence(const Judgement& claim) {
  if (!claim.decider) return "";
  const auto& levels = claim.decider->levels;
  const bool divides = std::ranges::all_of(levels, [](const auto& level) {
    return std::max(level.second.in_favour, level.second.against) == level.second.tried;
  });
  if (levels.size() == claim.counts.tried ||
      (divides && std::min(claim.counts.in_favour, claim.counts.against) > 1)) {
    std::vector<std::string> in_favour;
    std::vector<std::string> against;
    for (const auto& [level, counts] : levels) {
      if (counts.in_favour > 0) in_favour.push_back(level);
      if (counts.against > 0) against.push_back(level);
    }
    return fmt::format("It holds with {}, and fails with {}.", Listed(in_favour), Listed(against));
  }
  for (const Trial& trial : claim.trials) {
    const Outcome outcome = trial.admissible() ? claim.Deciding(trial).outcome : Outcome::kUnclear;
    if (outcome == Outcome::kUnclear) continue;
    const bool holds = outcome == Outcome::kHolds;
    if ((holds ? claim.counts.in_favour : claim.counts.against) > 1) continue;
    return fmt::format(
        "It {} under one setting only ({}), which is too few to tell which choice is the cause.",
        holds ? "holds" : "fails", trial.setting());
  }
  const auto& [best, with_best] = levels.front();
  const auto& [worst, with_worst] = levels.back();
  return fmt::format(
      "{} matters most: it holds in {} of {} settings with \"{}\", and fails in {} of {} with "
      "\"{}\".",
      Capitalised(claim.decider->factor), with_best.in_favour, with_best.tried, best,
      with_worst.against, with_worst.tried, worst);
}

std::string Example(const Judgement& claim) {
  const Evidence& piece = claim.Deciding(*claim.Quoted());
  return fmt::format("For example, {}: {}.", piece.measure, Format(piece.interval));
}

std::string Range(const Judgement& claim) {
  return fmt::format("It holds for {}, and {}.", Listed(claim.parts_that_hold),
                     claim.parts_that_fail.empty() ? "is not settled elsewhere"
                                                   : "fails for " + Listed(claim.parts_that_fail));
}

std::string WhatWouldDecide(const Judgement& claim) {
  if (claim.counts.tried == 0) return "No setting that was tried is admissible.";
  if (claim.verdict() == Verdict::kNotReproduced) {
    return fmt::format("False as printed; this run cannot tell whether it holds {}.", claim.mend);
  }
  return fmt::format("Of {} admissible settings, {} are too near the limit for this run to decide.",
                     claim.counts.tried,
                     claim.counts.tried - claim.counts.in_favour - claim.counts.against);
}

}  // namespace

std::string Finding(const Judgement& claim) {
  std::vector<std::string> sentences;
  if (claim.grade == Grade::kHoldsWithACorrection) {
    sentences.push_back(fmt::format("False as printed; it holds {}.", claim.mend));
  }
  if (claim.grade == Grade::kHoldsInPart) sentences.push_back(Range(claim));
  if (claim.grade == Grade::kDependsOnSettings) sentences.push_back(Dependence(claim));
  if (claim.grade == Grade::kUndecided) sentences.push_back(WhatWouldDecide(claim));
  if (claim.remarks.contains(claim.grade)) sentences.push_back(claim.remarks.at(claim.grade));
  if (sentences.empty() && !claim.trials.empty()) return Example(claim);
  return Join(sentences, " ");
}

}  // namespace boltzlab
