#include "experiments/claims/wording.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "report/phrases.h"

namespace boltzlab {
namespace {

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
    return fmt::format("It holds with {}, and fails with {}.", PartsInWords(in_favour),
                       PartsInWords(against));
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
  return fmt::format("For example, {}: {}{}.", piece.measure, Format(piece.interval),
                     piece.outcome == Outcome::kFails ? ", and not " + piece.rule.needs : "");
}

std::string Range(const Judgement& claim) {
  return fmt::format("It holds for {}, and {}.", PartsInWords(claim.parts_that_hold),
                     claim.parts_that_fail.empty()
                         ? "is not settled elsewhere"
                         : "fails for " + PartsInWords(claim.parts_that_fail));
}

std::string WhatWouldDecide(const Judgement& claim) {
  if (claim.counts.tried == 0) return "No setting that was tried is admissible.";
  if (claim.verdict() == Verdict::kNotReproduced) {
    return fmt::format("It fails as printed, and this run cannot tell whether it holds {}.",
                       claim.mend);
  }
  return fmt::format("Of {} admissible settings, {} are too near the limit for this run to decide.",
                     claim.counts.tried,
                     claim.counts.tried - claim.counts.in_favour - claim.counts.against);
}

}  // namespace

std::string PartsInWords(std::vector<std::string> parts) {
  if (parts.empty()) return "";
  if (const size_t equals = parts[0].find("= "); equals != std::string::npos) {
    const std::string name = parts[0].substr(0, equals + 2);
    for (std::string& part : std::span(parts).subspan(1)) {
      if (part.starts_with(name)) part.erase(0, name.size());
    }
  }
  return InWords(parts, parts.size());
}

std::string Finding(const Judgement& claim) {
  std::vector<std::string> sentences;
  if (claim.grade == Grade::kHoldsWithACorrection) {
    sentences.push_back(fmt::format("It fails as printed, and holds {}.", claim.mend));
  }
  if (claim.grade == Grade::kHoldsInPart) sentences.push_back(Range(claim));
  if (claim.grade == Grade::kDependsOnSettings) sentences.push_back(Dependence(claim));
  if (claim.grade == Grade::kUndecided) sentences.push_back(WhatWouldDecide(claim));
  if (claim.remarks.contains(claim.grade)) sentences.push_back(claim.remarks.at(claim.grade));
  if (sentences.empty() && !claim.trials.empty()) return Example(claim);
  return Join(sentences, " ");
}

}  // namespace boltzlab
