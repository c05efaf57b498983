#include "experiments/run/robustness_section.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "experiments/claims/curve.h"
#include "experiments/claims/ledger.h"
#include "experiments/claims/wording.h"

namespace boltzlab {
namespace {

// With two settings, a sentence says it all.
constexpr size_t kFewestForACurve = 3;

Details SetAside(std::span<const Judgement> claims) {
  Grid grid{{"First claim", "Setting", "Why not"}, {}, true};
  std::set<std::pair<std::string, std::string>> seen;
  for (const Judgement& claim : claims) {
    std::vector<Trial> trials = claim.trials;
    std::ranges::copy(claim.unmeasured, std::back_inserter(trials));
    for (const Trial& trial : trials) {
      if (trial.admissible() || !seen.emplace(trial.setting(), trial.objection).second) continue;
      grid.rows.push_back({LinkTo(claim, claim.id), trial.setting(), trial.objection});
    }
  }
  Details details{fmt::format("Settings that are not admissible: {}", grid.rows.size())};
  if (!grid.rows.empty()) details.blocks.emplace_back(grid);
  return details;
}

}  // namespace

Section RobustnessSection(std::span<const Judgement> claims) {
  Section section{
      "robustness",
      "Do the settings decide it?",
      {Paragraph{
           "The papers leave settings open, such as the learner, its schedule and the number of "
           "hidden units. We listed plausible values beforehand; the robustness study runs a "
           "balanced fraction of their grid, on shared targets and samples. A setting is "
           "admissible only if its fits did their job: no model fits its own sample worse than one "
           "that it "
           "contains, and nearly all fits and samplers pass their checks. No grade rests on the "
           "others."},
       SetAside(claims)}};
  for (const Judgement& claim : claims) {
    if (claim.grade != Grade::kDependsOnSettings) continue;
    section.blocks.emplace_back(Heading{fmt::format("{}. {}", claim.id, claim.statement)});
    section.blocks.emplace_back(Paragraph{fmt::format(
        "Admissible settings: {}, with {} for it and {} against. {}", claim.counts.tried,
        claim.counts.in_favour, claim.counts.against, Finding(claim))});
    if (claim.trials.size() >= kFewestForACurve)
      section.blocks.emplace_back(SpecificationCurve(claim));
  }
  return section;
}

std::vector<Block> VariationBlocks(const FinishedRun& run) {
  const std::vector<VariantClaims> variants = VariedClaimsOf(run);
  if (variants.empty()) return {};
  Grid moved{{"Claim", "Grade", "Under"}, {}, true};
  std::vector<std::string> steady;
  for (const Judgement& first : variants[0].claims) {
    std::map<Grade, std::vector<std::string>> settings;
    for (const auto& [setting, claims] : variants) {
      const auto claim = std::ranges::find(claims, first.id, &Claim::id);
      if (claim != claims.end()) settings[claim->grade].push_back(setting);
    }
    if (settings.size() == 1)
      steady.push_back(fmt::format("{} ({})", first.id, NameOf(first.grade)));
    if (settings.size() == 1) continue;
    for (const auto& [grade, under] : settings) {
      moved.rows.push_back({LinkTo(first, first.id), Badge(grade), Join(under, "; ")});
    }
  }
  std::vector<Block> blocks = {Paragraph{fmt::format(
      "Each of your {} combinations is graded without the listed settings, and changes no other "
      "grade. {} tables/robustness.csv has the values.",
      variants.size(),
      moved.rows.empty() ? "No grade moves between them." : "These grades move between them.")}};
  if (!moved.rows.empty()) blocks.emplace_back(moved);
  if (!steady.empty())
    blocks.emplace_back(Paragraph{"The same under each: " + Join(steady, ", ") + "."});
  return blocks;
}

}  // namespace boltzlab
