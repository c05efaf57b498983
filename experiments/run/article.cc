#include "experiments/run/article.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/base/text.h"
#include "experiments/claims/ledger.h"
#include "experiments/claims/wording.h"
#include "experiments/run/job.h"
#include "experiments/run/robustness_section.h"
#include "experiments/run/timing_section.h"

namespace boltzlab {
namespace {

// The fixed text says what the papers claim and what we did. Results come from the studies'
// headlines and the claims' grades alone.
class ArticleWriter {
 public:
  explicit ArticleWriter(const FinishedRun& run) : run_(run) {}

  // If the run has the study, a section that opens with `paragraphs`, which may have formulas.
  void Add(const std::string& name, const char* title, const std::vector<std::string>& paragraphs) {
    const Study study = StudiesNamed({name})[0];
    if (!IsComplete(study, run_.results)) return;
    sections.push_back({name, title});
    std::vector<Block>& blocks = sections.back().blocks;
    std::ranges::transform(paragraphs, std::back_inserter(blocks), WithFormulas);
    if (study.emblem) blocks.emplace_back(study.emblem(run_.results));
    std::ranges::move(study.headline(run_.results), std::back_inserter(blocks));
    Checklist grades;
    Grid steps{{"Grade", "Statement"}, {}, true};
    for (const Judgement& claim : ClaimsOf(run_, study)) {
      const bool explained = claim.grade == Grade::kHoldsWithACorrection ||
                             claim.grade == Grade::kHoldsInPart ||
                             (claim.role == Role::kCentral && claim.grade != Grade::kHolds);
      std::string finding = explained ? Finding(claim) : "";
      if (claim.grade == Grade::kDependsOnSettings) {
        finding = fmt::format("It holds under {} of the {} settings that we tried.",
                              claim.counts.in_favour, claim.counts.tried);
      }
      Text grade = Badge(claim.grade);
      grade.link = kEvidencePage + ("#" + LinkTo(claim, "").link);
      const char* whose = claim.role == Role::kQuestion ? " (our question). " : ". ";
      const std::string words(Trim(claim.statement + whose + finding));
      // The steps of a proof stay folded.
      const bool is_of_proofs = name == "theory" || name == "rademacher";
      if (claim.role == Role::kIdentity || (is_of_proofs && claim.role != Role::kCentral)) {
        steps.rows.push_back({grade, words});
      } else {
        grades.items.emplace_back(grade, words);
      }
    }
    grades.items.emplace_back("", Text("Figures and tables", kEvidencePage + ("#" + name), ""));
    blocks.emplace_back(grades);
    if (!steps.rows.empty()) blocks.emplace_back(Details{"The paper's smaller steps", "", {steps}});
  }

  std::vector<Section> sections;

 private:
  const FinishedRun& run_;
};

void AddFirstPaper(ArticleWriter& article) {
  article.Add(
      "vbm", "Choosing edges by confidence",
      {("A fully visible Boltzmann machine (VBM) gives each row $x$ of 0s and 1s a probability. "
        "Each variable has a bias $b_i$, each edge has a weight $w_{ij}$, and $Z$ makes the "
        "probabilities add up to 1:"),
       R"($\ln p(x) = \sum_i b_i x_i + \sum_{i<j} w_{ij} x_i x_j - \ln Z$)",
       (R"(With few rows, most weights fit noise. Zhao et al. rank the edges by their confidence )"
        R"($\rho = g \theta^2$, where $\theta$ is the log odds ratio of the two variables and $g$ )"
        "says how precisely a row measures it. Confident Information First (CIF) keeps the top of "
        "that list. CIF-CV chooses how many by cross-validation, which tries several numbers on "
        "held-out rows, and CIF-Htest by a significance test. The control, Rand-CV, ranks the "
        "edges at random."),
       ("As the paper does, we draw a known distribution $q$, the target, sample $N$ rows from it, "
        "and fit a machine by each method. The score is the Kullback-Leibler divergence (KL). "
        "It is the log-likelihood that a new row loses, on average, under the model in place of "
        "the truth. Its unit is the nat, and lower is better:"),
       R"($\mathrm{KL} = \sum_x q(x) \ln \frac{q(x)}{p(x)}$)",
       ("Exact training needs $Z$, a sum over every possible row. Contrastive divergence (CD) "
        "avoids that sum by comparing the data with rows that the model has briefly resampled, in "
        "CD-1 just once. The paper uses CD, and we use both. Its targets are drawn at random from "
        "all distributions, and no VBM fits them well. So we add sparse targets: machines with few "
        "edges.")});
  article.Add("vrbm", "With hidden units",
              {"A restricted Boltzmann machine (RBM) joins the variables only to hidden units. The "
               "paper adds edges among the variables, calls that a vRBM, and lets CIF choose them. "
               "Our copy of the paper lacks this set-up, so the sizes are ours. So is the test of "
               "its conclusion that CIF is useful here."});
  article.Add("newsgroups", "On real text",
              {"Each row says which of 100 common words, or terms, a post of 20 Newsgroups "
               "contains. The paper scores a model by the Hamming distance: the number of words "
               "in which a post differs from the nearest row that the model generates."});
  article.Add(
      "fid", "What pairs of variables can capture",
      {"The Fisher distance says how easily data tell two "
       "distributions apart. A distribution over $n$ variables has $2^n - 1$ coordinates, "
       "and a VBM keeps only the low-order ones, those of single variables and pairs. Table "
       "I reports that these keep nearly all of the distance between a target and a sample. "
       "The paper leaves four settings open. We picked ours to land near its numbers, so the "
       "agreement below confirms nothing. The grades come from a grid of all four."});
  article.Add(
      "theory", "The first paper's theory",
      {"The paper calls the low-order coordinates tailored, and argues that no other choice "
       "of as many keeps more Fisher distance. The Fisher matrix, which defines that distance, has "
       "a block A for them and a block B for the rest. The proof needs every eigenvalue of A to "
       "exceed every eigenvalue of B. We computed both."});
}

void AddSecondPaper(ArticleWriter& article) {
  article.Add(
      "rademacher", "The complexity of an RBM",
      {(R"(Give each of $n$ rows a random sign $s_i = \pm 1$. The Rademacher complexity $R$ of a )"
        "family of models is how well its best member can follow those signs, on average. A model "
        "chosen from the family is expected to score at most $2R$ better on its training rows than "
        "on new ones."),
       R"($R = \mathrm{E} \sup_p \frac{1}{n} \sum_i s_i \ln p(x_i)$)",
       ("Zhang considers RBMs with $k$ visible and $m$ hidden units. The sizes of the visible "
        "biases add up to at most $B$, and those of a hidden unit's weights to at most $W$. "
        "Theorem 1 says:"),
       R"($R \le m (B + W) \sqrt{(2 \ln k) / n}$)",
       ("Corollary 1 adds a term for training by CD-1, with averages in place of its random draws, "
        "and the paper concludes that CD-1 raises the complexity. We checked each step on small "
        "cases, and measured $R$ by search. With "
        "the hidden biases free, as in the paper, we also proved bounds from both sides:"),
       R"($\frac{1}{2} (B + mW) M \le R \le \frac{9}{8} (B + mW) M$)",
       (R"(Here $M \le \sqrt{2 \ln (2k) / n}$ is the expected largest correlation of a variable )"
        "with the signs. The sides differ by a factor of 2.25. A sharper form of the right side "
        "answers the paper's call "
        "for a tighter bound. For deep machines, we prove that $R$ still "
        R"(falls as $1 / \sqrt{n}$, and grows only polynomially with the numbers of units and )"
        "edges. The proofs are in docs/rademacher.md.")});
}

Section LayersSection(const Table& claims, bool is_stored) {
  Grid grid{{"We ask whether", "Grade", "We found"}, {}, true};
  for (size_t r = 0; r < claims.size(); ++r)
    grid.rows.push_back(
        {claims.Text(r, "statement"), claims.Text(r, "grade"), claims.Text(r, "finding")});
  return {"layers",
          "CIF layer by layer",
          {Paragraph{
               std::string("Section VI of the paper proposes to thin each layer of a deep "
                           "machine by CIF, and gives no experiment. We built machines with "
                           "two hidden layers, for ten variables and for the MNIST images of "
                           "digits, and compared their log-likelihoods on new rows.") +
               (is_stored ? " These results are not from this run, but from results/layers." : "")},
           Details{"Our questions and their grades", "", {grid}}}};
}

Section LimitsSection() {
  return {
      "limits",
      "How to read the grades",
      {Paragraph{
           "The papers leave settings open, such as the training schedule. We try several, "
           "and count only those under which the fits did their job. One method beats another only "
           "if its whole confidence interval, shown in square brackets, lies beyond a small "
           "margin. So a lead can be measurable and still too small to count. A claim holds if "
           "most settings bear it out and none contradicts it, and holds in part if that is so for "
           "some of its range."},
       Paragraph{"The first paper is X. Zhao, Y. Hou, D. Song and W. Li, \"A Confident "
                 "Information First Principle for Parametric Reduction and Model Selection of "
                 "Boltzmann Machines\", arXiv 1502.01705. Our copy lacks its figures and part of "
                 "section V, so we test what its text says. The second is X. Zhang, \"Rademacher "
                 "Complexity of the Restricted Boltzmann Machine\", 2018."}}};
}

Document ArticleOf(const FinishedRun& run, std::span<const Judgement> claims,
                   const Document& evidence) {
  Document page{"Two papers on Boltzmann machines, put to the test", Caveats(run)};
  page.lead.emplace_back(
      "A Boltzmann machine models yes/no data as a network. Its edges say which variables go "
      "together, and its hidden units stand for unrecorded causes.");
  page.summaries = FirstScreen(run, claims);
  ArticleWriter article(run);
  for (const Section& section : evidence.sections) {
    if (section.id == "failures" || section.id == "variations") article.sections.push_back(section);
  }
  AddFirstPaper(article);
  if (const Table layers = LayerClaims(claims);
      !layers.empty() && std::ranges::count(claims, kZhao, &Claim::paper) > 0) {
    article.sections.push_back(LayersSection(layers, !run.results.tables.contains("layers")));
  }
  AddSecondPaper(article);
  article.sections.push_back(LimitsSection());
  page.sections = std::move(article.sections);
  return page;
}

}  // namespace

std::map<std::string, Document> ReportOf(const FinishedRun& run) {
  const std::vector<Judgement> claims = ClaimsOf(run);
  const bool has_article = std::ranges::count(claims, Paper(), &Claim::paper) < std::ssize(claims);
  std::map<std::string, Document> pages = {
      {has_article ? kEvidencePage : kArticlePage,
       {"The evidence", Caveats(run), EvidenceSections(run, claims)}},
      {kTimingPage, TimingPage(run.record, run.results.timing)}};
  if (has_article) pages[kArticlePage] = ArticleOf(run, claims, pages.at(kEvidencePage));
  for (auto& [name, page] : pages) {
    page.has_figure_files = true;
    for (const auto& [other, linked] : pages) {
      if (other != name) page.other_pages.emplace_back(linked.title, other + "#", "");
    }
  }
  return pages;
}

std::string SummaryOf(const FinishedRun& run) {
  const TimingSummary& timing = run.record.timing;
  std::vector<Block> blocks;
  std::vector<Judgement> claims;
  for (const Study& study : StudiesNamed(run.record.experiments)) {
    const auto seconds =
        run.results.timing.Where({{"experiment", study.name}}).Numbers("first_cpu_s");
    blocks.emplace_back(
        Heading{fmt::format("{} ({} of work)", study.name,
                            FormatDuration(std::reduce(seconds.begin(), seconds.end())))});
    if (!IsComplete(study, run.results)) {
      blocks.emplace_back(Paragraph{"Incomplete, because a task failed."});
      continue;
    }
    std::ranges::move(study.headline ? study.headline(run.results) : VariationBlocks(run),
                      std::back_inserter(blocks));
    Grid grades;
    for (Judgement& claim : ClaimsOf(run, study)) {
      grades.rows.push_back({claim.id, Badge(claim.grade), claim.statement});
      claims.push_back(std::move(claim));
    }
    blocks.emplace_back(grades);
  }
  blocks.emplace_back(Heading{fmt::format(
      "Computed {} tasks and took {} from the store, in {} on {} thread{}; peak memory {}.",
      timing.computed, timing.cached, FormatDuration(timing.wall_s), run.record.threads,
      run.record.threads == 1 ? "" : "s", FormatBytes(timing.peak_bytes))});
  for (const Section& summary : FirstScreen(run, claims)) {
    blocks.emplace_back(Heading{summary.title});
    std::ranges::copy_if(summary.blocks, std::back_inserter(blocks), [](const Block& block) {
      return std::holds_alternative<Paragraph>(block);
    });
  }
  for (const std::string& caveat : claims.empty() ? std::vector<std::string>() : Caveats(run)) {
    blocks.emplace_back(Heading{caveat});
  }
  return ToPlainText(blocks);
}

}  // namespace boltzlab
