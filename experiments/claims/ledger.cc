#include "experiments/claims/ledger.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "experiments/claims/wording.h"

namespace boltzlab {
namespace {

// With more settings than this, only the piece that decides each is shown.
constexpr size_t kFewSettings = 4;

std::string Counted(const Judgement& claim) {
  if (claim.trials.size() < 2) return "";
  return fmt::format("{} for, {} against, of {}", claim.counts.in_favour, claim.counts.against,
                     claim.counts.tried);
}

std::string BySetting(const Judgement& claim) {
  if (claim.trials.size() > kFewSettings) return Counted(claim);
  std::vector<std::string> parts;
  for (const Trial& trial : claim.trials) {
    if (trial.choices.empty()) continue;
    parts.push_back(
        fmt::format("{}: {}", trial.setting(),
                    trial.admissible() ? NameOf(claim.VerdictUnder(trial)) : "not admissible"));
  }
  return Join(parts, "; ");
}

Text Badge(Outcome outcome) {
  if (outcome == Outcome::kUnclear) return {"unclear", "", "open"};
  return outcome == Outcome::kHolds ? Text("holds", "", "yes") : Text("fails", "", "no");
}

Grid LedgerGrid(std::span<const Judgement> claims, const Paper& paper, Role role) {
  Grid grid{{"Claim", "Grade", role == Role::kQuestion ? "We ask whether" : "The paper says",
             "Where", "Settings", "We found"},
            {},
            true};
  for (const Judgement& claim : claims) {
    if (claim.paper != paper || claim.role != role) continue;
    grid.rows.push_back({LinkTo(claim, claim.id), Badge(claim.grade), claim.statement, claim.place,
                         Counted(claim), Finding(claim)});
  }
  return grid;
}

Grid EvidenceGrid(const Judgement& claim) {
  const bool has_settings = claim.trials.size() > 1 || !claim.mended.empty();
  Grid grid{{"Setting", "Measure", "Value", "Must be", "Outcome"}, {}, true};
  const auto add = [&](const std::string& setting, const Evidence& piece, bool admissible) {
    grid.rows.push_back({setting, piece.measure, Format(piece.interval), piece.rule.needs,
                         admissible ? Badge(piece.outcome) : Text("not admissible")});
    if (!has_settings) grid.rows.back().erase(grid.rows.back().begin());
  };
  for (const Trial& trial : claim.trials) {
    const std::string setting = trial.choices.empty() ? "as printed" : trial.setting();
    for (const Evidence& piece : trial.evidence) {
      if (claim.trials.size() <= kFewSettings || &trial == claim.Quoted() ||
          &piece == &claim.Deciding(trial)) {
        add(setting, piece, trial.admissible());
      }
    }
  }
  for (const Evidence& piece : claim.mended) add("with the correction", piece, true);
  if (!has_settings) grid.header.erase(grid.header.begin());
  return grid;
}

}  // namespace

TableSchema ClaimsSchema() {
  return {.name = "claims",
          .columns = {"id",
                      "statement",
                      "verdict",
                      "basis",
                      "paper_value",
                      "our_value",
                      "low",
                      "high",
                      "measure",
                      "by_setting",
                      "place",
                      "rule",
                      "proof",
                      "paper",
                      "role",
                      "grade",
                      "settings_for",
                      "settings_against",
                      "settings_tried",
                      "decided_by",
                      "finding"},
          .keys = {"id"},
          .findings = {"verdict", "grade", "our_value", "low", "high", "settings_for",
                       "settings_against", "settings_tried"},
          .exempt = {{{"statement", "basis", "paper_value", "measure", "by_setting", "place",
                       "rule", "proof", "paper", "role", "decided_by", "finding"},
                      "how a claim is described is no result"}}};
}

Table ClaimsTable(std::span<const Judgement> claims) {
  Table table(ClaimsSchema().columns);
  for (const Judgement& claim : claims) {
    Table::Row ours(4);
    if (const Trial* trial = claim.Quoted()) {
      const Evidence& piece = claim.Deciding(*trial);
      ours = {piece.interval.value, piece.interval.low, piece.interval.high,
              (trial->choices.empty() ? "" : trial->setting() + ": ") + piece.measure};
    }
    const std::string place = claim.role == Role::kQuestion
                                  ? "our question on " + claim.place
                                  : fmt::format("{}, {}", claim.paper.authors, claim.place);
    table.Add({claim.id,
               claim.statement,
               NameOf(claim.verdict()),
               claim.proof.empty() ? "computed" : "proof",
               claim.paper_value,
               ours[0],
               ours[1],
               ours[2],
               ours[3],
               BySetting(claim),
               place,
               claim.rule,
               claim.proof,
               claim.paper.key,
               NameOf(claim.role),
               NameOf(claim.grade),
               claim.counts.in_favour,
               claim.counts.against,
               claim.counts.tried,
               claim.decider ? claim.decider->factor : "",
               Finding(claim)});
  }
  return table;
}

Text Badge(Grade grade) {
  constexpr std::array kBadges = {"yes", "partly", "partly", "mixed", "no", "open", "open"};
  return {std::string(NameOf(grade)), "", kBadges[static_cast<size_t>(grade)]};
}

Text LinkTo(const Claim& claim, std::string words) {
  return {std::move(words), "claim-" + claim.id, ""};
}

Checklist FindingsList(std::span<const Judgement> claims) {
  Checklist list;
  for (const Judgement& claim : claims) {
    Text grade = Badge(claim.grade);
    grade.link = LinkTo(claim, "").link;
    list.items.emplace_back(
        grade,
        std::string(Trim(fmt::format("{}. {}. {}", claim.id, claim.statement, Finding(claim)))));
  }
  return list;
}

Section LedgerSection(std::span<const Judgement> claims) {
  Section section{
      "verdicts",
      "Every claim",
      {Paragraph{"Each grade is computed from this run's tables, and the claim's link leads to its "
                 "rule and evidence. The counts are of admissible settings: those whose fits did "
                 "their job."}}};
  const auto add = [&](const std::string& title, const Grid& grid) {
    if (!grid.rows.empty()) section.blocks.insert(section.blocks.end(), {Heading{title}, grid});
  };
  for (const Paper& paper : kPapers) {
    add(fmt::format("{}: central claims", paper.authors),
        LedgerGrid(claims, paper, Role::kCentral));
    add(fmt::format("{}: supporting claims", paper.authors),
        LedgerGrid(claims, paper, Role::kSupporting));
    const Grid identities = LedgerGrid(claims, paper, Role::kIdentity);
    const auto holding = std::ranges::count_if(claims, [&](const Judgement& claim) {
      return claim.paper == paper && claim.role == Role::kIdentity && claim.grade == Grade::kHolds;
    });
    if (identities.rows.empty()) continue;
    section.blocks.emplace_back(Details{
        fmt::format("{}: {} of {} identities hold", paper.authors, holding, identities.rows.size()),
        "",
        {identities}});
  }
  add("Our own questions", LedgerGrid(claims, Paper(), Role::kQuestion));
  return section;
}

Section EvidenceSection(std::span<const Judgement> claims) {
  Section section{
      "evidence",
      "Rules and evidence",
      {Paragraph{
           "A piece of evidence holds or fails only if its whole interval says so. A claim's "
           "intervals are widened for their number, and for each time that the run could have "
           "stopped adding replicates, so that 95% of those that decide something are expected to "
           "cover. A setting is for a claim if every piece holds, and against it if one fails. A "
           "claim holds if most admissible settings are for it and none is against, and does not "
           "hold if it is the other way round. With settings on both sides it depends on settings. "
           "Where there are many, each shows the piece that decided it."},
       Paragraph{
           "The margin is the least difference that counts, and sets where each value must be. A "
           "ratio is the share of the edges' total confidence that a model keeps. A setting of the "
           "VBM or the vRBM names the learner, its schedule, the spread of its starting weights "
           "(start sd), the score of cross-validation, and how many sizes of model that tries. PCD "
           "is persistent CD, whose chains carry on from step to step."}}};
  for (const Judgement& claim : claims) {
    std::string text = "Rule: " + claim.rule;
    if (claim.role != Role::kQuestion) {
      text += fmt::format(" As printed, the verdict is \"{}\". The paper has: {}.",
                          NameOf(claim.verdict()), claim.paper_value);
    }
    if (!claim.mended.empty())
      text += " We also tried a correction: that it holds " + claim.mend + ".";
    if (!claim.proof.empty()) text += " The grade rests on the argument in " + claim.proof + ".";
    Details details{fmt::format("{}, {}: {}", claim.id, NameOf(claim.grade), claim.statement),
                    LinkTo(claim, "").link,
                    {Paragraph{text}}};
    if (!claim.trials.empty()) details.blocks.emplace_back(EvidenceGrid(claim));
    section.blocks.emplace_back(details);
  }
  return section;
}

}  // namespace boltzlab
