#include "experiments/claims/claim.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace boltzlab {
namespace {

std::vector<std::string> SettingsOf(const Claim& claim) {
  std::vector<std::string> settings;
  for (const Evidence& piece : claim.evidence) {
    if (std::ranges::count(settings, piece.setting) == 0) settings.push_back(piece.setting);
  }
  return settings;
}

Outcome Decide(bool holds, bool fails) {
  return holds ? Outcome::kHolds : fails ? Outcome::kFails : Outcome::kUnclear;
}

std::string Located(const Evidence& piece) {
  return piece.setting.empty() ? piece.measure : piece.setting + ": " + piece.measure;
}

Text Badge(Verdict verdict) {
  constexpr std::array kBadges = {"yes", "no", "mixed", "open", "open"};
  return {std::string(NameOf(verdict)), "", kBadges[static_cast<size_t>(verdict)]};
}

Text Badge(Outcome outcome) {
  if (outcome == Outcome::kUnclear) return {"unclear", "", "open"};
  return outcome == Outcome::kHolds ? Text("holds", "", "yes") : Text("fails", "", "no");
}

// What the verdict alone would hide.
std::string Note(const Claim& claim) {
  const auto agrees = [&](const Evidence& piece) {
    return claim.VerdictUnder(piece.setting) == claim.verdict();
  };
  const auto count = [&](Outcome outcome) {
    return std::ranges::count(claim.evidence, outcome, &Evidence::outcome);
  };
  std::string note;
  if (!std::ranges::all_of(claim.evidence, agrees)) {
    note = claim.BySetting() + ". ";
  } else if (count(Outcome::kHolds) > 0 && count(Outcome::kFails) > 0 && claim.remark.empty()) {
    note = fmt::format("It holds in {} of {} comparisons, and fails in {}.", count(Outcome::kHolds),
                       claim.evidence.size(), count(Outcome::kFails));
  }
  return note + claim.remark;
}

}  // namespace

Outcome Below(const Interval& interval, double limit) {
  return Decide(interval.high < limit, interval.low >= limit);
}

Outcome Above(const Interval& interval, double limit) {
  return Decide(interval.low > limit, interval.high <= limit);
}

Outcome AtMost(const Interval& interval, double limit) {
  return Decide(interval.high <= limit, interval.low > limit);
}

Outcome Within(const Interval& interval, double centre, double margin) {
  return Decide(interval.low >= centre - margin && interval.high <= centre + margin,
                interval.high < centre - margin || interval.low > centre + margin);
}

std::string_view NameOf(Verdict verdict) {
  constexpr std::array kNames = {"reproduced", "not reproduced", "depends on settings",
                                 "inconclusive", "not tested"};
  return kNames[static_cast<size_t>(verdict)];
}

Verdict Claim::VerdictUnder(const std::string& setting) const {
  Outcome worst = Outcome::kHolds;
  bool tested = false;
  for (const Evidence& piece : evidence) {
    if (piece.setting != setting) continue;
    worst = std::min(worst, piece.outcome);
    tested = true;
  }
  if (!tested) return Verdict::kNotTested;
  if (worst == Outcome::kUnclear) return Verdict::kInconclusive;
  return worst == Outcome::kHolds ? Verdict::kReproduced : Verdict::kNotReproduced;
}

Verdict Claim::verdict() const {
  if (evidence.empty()) return Verdict::kNotTested;
  bool yes = false;
  bool no = false;
  for (const std::string& setting : SettingsOf(*this)) {
    yes |= VerdictUnder(setting) == Verdict::kReproduced;
    no |= VerdictUnder(setting) == Verdict::kNotReproduced;
  }
  if (yes) return no ? Verdict::kDependsOnSettings : Verdict::kReproduced;
  return no ? Verdict::kNotReproduced : Verdict::kInconclusive;
}

std::string Claim::BySetting() const {
  std::vector<std::string> parts;
  for (const std::string& setting : SettingsOf(*this)) {
    if (!setting.empty())
      parts.push_back(fmt::format("{}: {}", setting, NameOf(VerdictUnder(setting))));
  }
  return Join(parts, "; ");
}

const Evidence* Claim::Deciding() const {
  if (evidence.empty()) return nullptr;
  if (verdict() != Verdict::kReproduced) {
    return &*std::ranges::min_element(evidence, {}, &Evidence::outcome);
  }
  return &*std::ranges::find(evidence, Verdict::kReproduced,
                             [&](const Evidence& piece) { return VerdictUnder(piece.setting); });
}

TableSchema ClaimsSchema() {
  return {.name = "claims",
          .columns = {"id", "statement", "verdict", "basis", "paper_value", "our_value", "low",
                      "high", "measure", "by_setting", "place", "rule", "proof"},
          .keys = {"id"}};
}

Table ClaimsTable(std::span<const Claim> claims) {
  Table table(ClaimsSchema().columns);
  for (const Claim& claim : claims) {
    Table::Row ours(4);
    if (const Evidence* piece = claim.Deciding()) {
      ours = {piece->interval.value, piece->interval.low, piece->interval.high, Located(*piece)};
    }
    table.Add({claim.id, claim.statement, NameOf(claim.verdict()),
               claim.proof.empty() ? "computed" : "proof", claim.paper_value, ours[0], ours[1],
               ours[2], ours[3], claim.BySetting(), claim.place, claim.rule, claim.proof});
  }
  return table;
}

std::string CountVerdicts(std::span<const Claim> claims) {
  std::vector<std::string> parts;
  for (const Verdict verdict :
       {Verdict::kReproduced, Verdict::kNotReproduced, Verdict::kDependsOnSettings,
        Verdict::kInconclusive, Verdict::kNotTested}) {
    if (const auto count = std::ranges::count(claims, verdict, &Claim::verdict); count > 0) {
      parts.push_back(fmt::format("{} {}", count, NameOf(verdict)));
    }
  }
  return Join(parts, ", ");
}

void FlagChangedVerdicts(const Table& run, const Table& reference, TableCheck& check,
                         bool few_replicates) {
  for (size_t r = 0; r < reference.size() && run.Has("id") && run.Has("verdict"); ++r) {
    const Table found = run.Where({{"id", reference.At(r, "id")}});
    if (found.empty()) continue;
    ++check.comparisons;
    const std::string now = found.Text(0, "verdict");
    const std::string before = reference.Text(r, "verdict");
    if (now == before) continue;
    const auto either = [&](Verdict verdict) {
      return now == NameOf(verdict) || before == NameOf(verdict);
    };
    const bool by_chance =
        few_replicates && found.At(0, "our_value") != reference.At(r, "our_value");
    const bool serious =
        either(Verdict::kNotTested) ||
        (either(Verdict::kReproduced) && either(Verdict::kNotReproduced) && !by_chance);
    (serious ? check.failures : check.notes)
        .push_back(fmt::format("row (id={}): the verdict is '{}', reference '{}'",
                               reference.Text(r, "id"), now, before));
  }
}

std::string Format(const Interval& interval) {
  if (interval.low == interval.high) return fmt::format("{:.4g}", interval.value);
  return fmt::format("{:.4g} [{:.4g}, {:.4g}]", interval.value, interval.low, interval.high);
}

Section VerdictsSection(std::span<const Claim> claims) {
  Grid ledger{
      {"Claim", "Verdict", "The paper says", "Its value", "Ours, with a 95% interval", "Note"},
      {},
      true};
  for (const Claim& claim : claims) {
    const Evidence* piece = claim.Deciding();
    ledger.rows.push_back(
        {Text(claim.id, "claim-" + claim.id, ""), Badge(claim.verdict()),
         claim.statement + " (" + claim.place + ")", claim.paper_value,
         piece != nullptr ? Format(piece->interval) + " (" + Located(*piece) + ")" : "",
         Note(claim)});
  }
  return {
      "verdicts",
      "Verdicts",
      {Paragraph{fmt::format(
           "Of {} claims: {}. Each verdict is computed from this run's tables, and its link leads "
           "to the rule and all the evidence. The value shown is the first one that settled it.",
           claims.size(), CountVerdicts(claims))},
       ledger}};
}

Section EvidenceSection(std::span<const Claim> claims) {
  Section section{"evidence", "Rules and evidence"};
  section.blocks.emplace_back(Paragraph{
      "A piece of evidence holds or fails only if its whole 95% interval says so. Under one "
      "setting, "
      "a claim is not reproduced if any piece fails, reproduced if all hold, and otherwise "
      "inconclusive. Over several settings the conclusive ones decide; if they disagree, it "
      "depends "
      "on the settings. The intervals are not corrected for their number."});
  for (const Claim& claim : claims) {
    section.blocks.emplace_back(
        Heading{fmt::format("{}, {}: {}", claim.id, NameOf(claim.verdict()), claim.statement),
                "claim-" + claim.id});
    section.blocks.emplace_back(Paragraph{fmt::format(
        "Rule: {} {}{}", claim.rule, claim.remark,
        claim.proof.empty() ? "" : " The verdict rests on the argument in " + claim.proof + ".")});
    Grid grid{{"Measure", "Value", "Outcome"}, {}, true};
    for (const Evidence& piece : claim.evidence) {
      grid.rows.push_back({Located(piece), Format(piece.interval), Badge(piece.outcome)});
    }
    if (!grid.rows.empty()) section.blocks.emplace_back(grid);
  }
  return section;
}

}  // namespace boltzlab
