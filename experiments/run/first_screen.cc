// What each paper claims and what we found, for a reader from outside the field. The grades choose
// the sentences.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "experiments/claims/ledger.h"
#include "experiments/claims/wording.h"
#include "experiments/run/article.h"
#include "experiments/run/read_table.h"
#include "experiments/studies/rademacher/rademacher.h"
#include "report/phrases.h"

namespace boltzlab {

// results/layers/tables/claims.csv, which the build compiles in. That study takes too long for the
// paper profile.
std::string_view StoredLayerClaims();

namespace {

// A claim in everyday words: as it stands, and denied.
struct Topic {
  const char* id;
  const char* holds;
  const char* fails;
  const char* label = "";  // In a list.
};

struct Outline {
  Paper paper;
  const char* title;
  const char* paper_says;
  std::vector<Topic> main;  // These make up the paragraph of findings.
  std::vector<Topic> others;
};

std::vector<Outline> Outlines() {
  return {
      {kZhao,
       "Zhao et al.: which edges are worth keeping?",
       "The paper keeps the edges that the data support most firmly, a rule that it calls "
       "Confident Information First (CIF). It "
       "claims that this beats keeping every edge, and beats a random choice.",
       {{"V4", "on the paper's simulated data, CIF beats a random choice at middling sample sizes",
         "on the paper's simulated data, which gives edges little to capture, CIF does practically "
         "no better than a random choice when "
         "each picks its own number of edges, even where the paper says that it wins"},
        {"S2", "when the true network has few edges, CIF helps: it beats a random choice",
         "even when the true network has few edges, CIF does not beat a random choice"}},
       {{"V1", "dropping edges, by CIF or at random, beats keeping them all",
         "dropping edges does not beat keeping them all", "few rows"},
        {"S3", "with up to 300 rows of the paper's data, keeping some edges beats keeping none",
         "with up to 300 rows of the paper's data, no method beats keeping no edges at all",
         "no edges"},
        {"V9",
         "held to the same number of edges, CIF loses to a random choice on small samples and wins "
         "on larger ones",
         "held to the same number of edges, CIF does not go from losing to winning as the paper "
         "says",
         "same size"},
        {"N1", "on real text, CIF's edges model the data better than as many random ones",
         "on real text, CIF's edges are no better than as many random ones", "real text"},
        {"R4", "with hidden units, CIF beats both a random choice and keeping every edge",
         "with hidden units, CIF has no lead of its own at the sample sizes where the paper "
         "expects one",
         "hidden"},
        {"P10",
         "the paper's theorem, that no model of equal size keeps more information than a Boltzmann "
         "machine, passes our tests",
         "the paper's theorem, that no model of equal size keeps more information than a Boltzmann "
         "machine, is false",
         "theory"}}},
      {kZhang,
       "Zhang: how far can such a machine overfit?",
       "Rademacher complexity measures how well a model can fit pure noise. The paper bounds it "
       "for machines with one hidden layer, and claims that CD-1, the usual shortcut in training "
       "them, raises it.",
       {{"B7", "the main bound is true", "the main bound is false"},
        {"B10", "the bound for CD-1 is true", "the bound for CD-1 is false"},
        {"B11", "CD-1 raises the complexity", "CD-1 does not raise the complexity"}}}};
}

// Parts of a claim's range: "N = 100" and "N = 300" become "100 and 300 rows of data".
std::string PlainParts(const std::vector<std::string>& parts) {
  std::string words = PartsInWords(parts);
  for (const auto& [symbol, unit] : {std::pair("N = ", " rows of data"), {"n = ", " variables"}}) {
    if (words.starts_with(symbol)) return ReplaceAll(words, symbol, "") + unit;
  }
  return words;
}

std::string SentenceOn(const Topic& topic, const Judgement& claim) {
  const std::string holds = Capitalised(topic.holds);
  // A clause that opens with a phrase of its own needs a comma before it too.
  const std::string whether = fmt::format(
      "whether{} {}", std::ranges::count(std::string_view(topic.holds), ',') == 1 ? "," : "",
      topic.holds);
  switch (claim.grade) {
    case Grade::kHolds:
      return holds + ".";
    case Grade::kHoldsWithACorrection:
      return fmt::format("{} {}.", holds, claim.mend);
    case Grade::kHoldsInPart:
      return fmt::format("{} for {}{}.", holds, PlainParts(claim.parts_that_hold),
                         claim.parts_that_fail.empty()
                             ? ""
                             : ", but not for " + PlainParts(claim.parts_that_fail));
    case Grade::kDependsOnSettings:
      return fmt::format("It depends on the settings {}: yes in {} of the {} that we tried.",
                         whether, claim.counts.in_favour, claim.counts.tried);
    case Grade::kDoesNotHold:
      return Capitalised(topic.fails) + ".";
    default:
      return fmt::format("This run {} {}.",
                         claim.grade == Grade::kUndecided ? "cannot tell" : "did not test",
                         whether);
  }
}

// How narrowly the theorem fails, where it does.
std::string Shortfall(const Judgement& claim) {
  if (claim.id != "P10" || claim.verdict() != Verdict::kNotReproduced) return "";
  return fmt::format(" It misses by {:.1g} parts in a million.",
                     -1e6 * claim.Deciding(*claim.Quoted()).interval.value);
}

// It names the topic. A grade is about the paper's statement, and would mislead beside ours.
Text LabelOf(const Topic& topic, const Judgement& claim) {
  return {topic.label, kEvidencePage + ("#" + LinkTo(claim, "").link), "open"};
}

// The questions that most settings answer alike. Empty if the table has none.
std::string LayersSentence(const Table& claims) {
  constexpr std::array kVerbs = {"beats ", "seldom beats ", "does not beat "};
  // By the number of its claim, in small machines and on MNIST.
  constexpr std::array kRivals = {"random edges", "narrower layers", "the largest weights",
                                  "keeping every edge"};
  std::vector<std::string> sentences;
  for (const auto& [first, where] : {std::pair(5, "On digits"), {1, "In small machines"}}) {
    std::array<std::vector<std::string>, kVerbs.size()> rivals;
    for (int r = 0; r < std::ssize(kRivals); ++r) {
      const Table claim = claims.Where({{"id", fmt::format("L{}", first + r)}});
      if (claim.empty()) continue;
      if (claim.Text(0, "grade") == NameOf(Grade::kHolds)) {
        rivals[0].emplace_back(kRivals.at(r));
      } else if (2 * claim.Number(0, "settings_against") > claim.Number(0, "settings_tried")) {
        rivals.at(claim.Number(0, "settings_for") > 0 ? 1 : 2).emplace_back(kRivals.at(r));
      }
    }
    std::vector<std::string> clauses;
    for (size_t v = 0; v < kVerbs.size(); ++v) {
      if (!rivals.at(v).empty())
        clauses.push_back(kVerbs.at(v) + Join(rivals.at(v), v == 0 ? " and " : " or "));
    }
    if (!clauses.empty())
      sentences.push_back(fmt::format("{} it {}.", where, Join(clauses, ", and ")));
  }
  if (sentences.empty()) return "";
  return "We tried CIF layer by layer. " + Join(sentences, " ");
}

}  // namespace

Table LayerClaims(std::span<const Judgement> claims) {
  const auto is_of_layers = [](const Judgement& claim) { return claim.id.starts_with('L'); };
  std::vector<Judgement> own;
  std::ranges::copy_if(claims, std::back_inserter(own), is_of_layers);
  if (!own.empty() || StoredLayerClaims().empty()) return ClaimsTable(own);
  return ReadTable(Input::FromBytes("results/layers", StoredLayerClaims()));
}

std::vector<Section> FirstScreen(const FinishedRun& run, std::span<const Judgement> claims) {
  std::vector<Section> sections;
  for (const auto& [paper, title, paper_says, main, others] : Outlines()) {
    if (std::ranges::count(claims, paper, &Claim::paper) == 0) continue;
    std::vector<std::string> found;
    for (const Topic& topic : main) {
      const auto claim = std::ranges::find(claims, topic.id, &Claim::id);
      if (claim != claims.end()) found.push_back(SentenceOn(topic, *claim));
    }
    Checklist list;
    for (const Topic& topic : others) {
      const auto claim = std::ranges::find(claims, topic.id, &Claim::id);
      if (claim != claims.end())
        list.items.emplace_back(LabelOf(topic, *claim),
                                SentenceOn(topic, *claim) + Shortfall(*claim));
    }
    const auto add = [&](const char* label, const std::string& sentence) {
      if (!sentence.empty()) list.items.emplace_back(Text(label, "", "open"), sentence);
    };
    if (paper == kZhao) {
      add("deep", LayersSentence(LayerClaims(claims)));
    } else {
      add("new",
          "We prove a bound that is within a factor of 2.25 of the true complexity, and one for "
          "deep machines, which the paper left open. Our proofs have not been peer reviewed.");
      add("in practice", rademacher::FittedSentence(run.results));
    }
    Section& section =
        sections.emplace_back(Section{std::string(paper.key), title, {Paragraph{paper_says}}});
    if (!found.empty())
      section.blocks.emplace_back(Paragraph{"What we found: " + Join(found, " ")});
    if (!list.items.empty()) section.blocks.emplace_back(list);
  }
  return sections;
}

}  // namespace boltzlab
