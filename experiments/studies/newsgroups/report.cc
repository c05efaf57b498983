#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "experiments/claims/analysis.h"
#include "experiments/datasets/catalog.h"
#include "experiments/studies/newsgroups/newsgroups.h"
#include "report/phrases.h"

namespace boltzlab::newsgroups {
namespace {

constexpr const char* kDistance = "Hamming distance (terms)";

// `rows` are those of one arm and one sampler, here and below.
Panel RatioPanel(const Table& rows, const char* column, const std::string& title, const char* y) {
  // A figure that is used without its caption must not pass a stand-in off as real data.
  const char* kind = rows.Text(0, "corpus") == kSynthetic ? "synthetic rows" : "rows";
  Panel panel{fmt::format("{}, {} {}", title, rows.Text(0, "samples"), kind),
              {"share of total confidence kept"},
              {y}};
  for (const MethodStyle& order : {kCifOrder, kRandOrder})
    panel.series.push_back(
        order.Draw(MeansAlong(rows.Where({{"order", order.key}}), "ratio", column)));
  const Table htest = rows.Where({{"order", "htest"}});
  panel.series.push_back(kCifHtest.Draw(
      {{MeanOf(htest, "confidence_share").value, MeanOf(htest, column)}}, Mark::kPoints));
  return panel;
}

Panel CrowdedPanel(const Table& rows, const std::string& title) {
  Panel panel = RatioPanel(rows, "crowded_share", title, "share of crowded samples");
  for (Series& series : panel.series) {
    for (Point& point : series.points)
      point.y = {point.y.value, std::max(point.y.low, 0.0), std::min(point.y.high, 1.0)};
  }
  return panel;
}

std::vector<Block> FiguresOf(const std::string& name, const Table& corpus, const Results& results) {
  const Table stationary = corpus.Where({{"sampler", "stationary"}});
  const size_t sizes = corpus.Distinct("samples").size();
  Figure six{name,
             "Fig. 6, on the corpus " + corpus.Text(0, "corpus") +
                 ". The distance from the test rows to the nearest of a model's samples; lower is "
                 "better. The 95% bands are over splits, and the table below compares CIF and Rand "
                 "on the same splits. The dashed lines use training rows, or independent terms, in "
                 "place of a model's samples.",
             {},
             sizes};
  Figure likelihood{
      name + "_likelihood",
      "The same models by their log-likelihood, which annealing estimates; higher is better.",
      {},
      sizes};
  Figure false_mode{name + "_false_mode",
                    "CD's false mode. A crowded sample has over half of the terms. Short Gibbs "
                    "chains seldom reach that mode, and so flatter the model."};
  const Table baselines =
      results.tables.at("newsgroups_yardsticks").Where({{"corpus", corpus.At(0, "corpus")}});
  for (const Table& rows : Arms(stationary)) {
    const std::string learner = LearnerOf(rows, results.settings);
    Panel& panel = six.panels.emplace_back(RatioPanel(rows, "hamming_test", learner, kDistance));
    for (const auto& [samples, ink] :
         {std::pair("training rows", kPurple), {"independent terms", kGrey}}) {
      panel.series.push_back(
          ReferenceLine(samples, ink, {0, 1},
                        MeanOf(baselines.Where({{"samples", samples}}), "hamming_test").value));
    }
    if (!ObjectionTo(rows, results).empty()) panel.title += " (not admissible)";
    likelihood.panels.push_back(
        RatioPanel(rows, "loglik_test", learner, "test log-likelihood (nats a row)"));
    likelihood.panels.back().title = panel.title;
    if (rows.Number(0, "samples") < Levels(corpus, "samples").back()) continue;
    false_mode.panels.push_back(CrowdedPanel(rows, learner));
    const Table chains = corpus.Where({{"sampler", "short"},
                                       {"learner", rows.At(0, "learner")},
                                       {"samples", rows.At(0, "samples")}});
    false_mode.panels.push_back(
        RatioPanel(chains, "hamming_test", learner + ", short chains", kDistance));
  }
  return {six, likelihood, false_mode};
}

Interval HtestGain(const Table& rows) {
  return MeanInterval(Minus(ByReplicate(rows.Where({{"order", "htest"}}), "loglik_test"),
                            ByReplicate(rows.Where({{"ratio", 1}}), "loglik_test")));
}

Grid ResultsGrid(const Table& corpus, const Results& results) {
  Grid grid{{"Learner", "Training rows", "Distance, all edges", "Distance, CIF - Rand",
             "Log-likelihood, CIF - Rand", "Log-likelihood, Htest - all edges",
             "Edges that Htest keeps", "Crowded samples, at most", "Admissible"}};
  for (const Table& rows : Arms(corpus.Where({{"sampler", "stationary"}}))) {
    const auto gap = [&](const char* column) {
      return Format(MeanInterval(Contrast(InnerRatios(rows), column, "order", "cif", "rand")));
    };
    const std::string objection = ObjectionTo(rows, results);
    grid.rows.push_back(
        {LearnerOf(rows, results.settings), rows.Text(0, "samples"),
         fmt::format("{:.2f}", MeanOf(rows.Where({{"ratio", 1}}), "hamming_test").value),
         gap("hamming_test"), gap("loglik_test"), Format(HtestGain(rows)),
         fmt::format("{:.0f}", MeanOf(rows.Where({{"order", "htest"}}), "edges").value),
         fmt::format("{:.1f}%", 100 * std::ranges::max(rows.Numbers("crowded_share"))),
         objection.empty() ? "yes" : "no: " + objection});
  }
  return grid;
}

// The log-likelihood can favour fewer edges where the Hamming distance does not.
std::string LikelihoodSentence(const Table& rows) {
  std::vector<std::string> sizes;
  for (const Table& arm : Arms(rows)) {
    if (HtestGain(arm).low > 0) sizes.push_back(arm.Text(0, "samples"));
  }
  return "By the log-likelihood of the test rows, CIF-Htest " +
         (sizes.empty() ? "is not measurably better than keeping all edges."
                        : "beats keeping all edges with " + InWords(sizes) + " training rows.");
}

}  // namespace

std::vector<Table> Arms(const Table& rows) {
  std::vector<Table> arms;
  for (const Cell& corpus : rows.Distinct("corpus")) {
    for (const Cell& learner : rows.Distinct("learner")) {
      const Table own = rows.Where({{"corpus", corpus}, {"learner", learner}});
      for (const Cell& samples : own.Distinct("samples"))
        arms.push_back(own.Where({{"samples", samples}}));
    }
  }
  return arms;
}

std::string LearnerOf(const Table& arm, const Settings& settings) {
  const std::string learner = arm.Text(0, "learner");
  return learner == "ml" ? "converged fits"
                         : LearnerChoice(learner, settings.Text("newsgroups.cd_k")).level;
}

std::vector<Block> Headline(const Results& results) {
  const Table stationary = results.tables.at("newsgroups").Where({{"sampler", "stationary"}});
  const Table rows = Arms(stationary)[0];
  const auto distance = [&](const char* order) {
    return MeanOf(InnerRatios(rows.Where({{"order", order}})), "hamming_test").value;
  };
  std::vector<Block> blocks = {Paragraph{fmt::format(
      "On the corpus {}, with {} training rows and {}, a test row is {:.2f} terms from the nearest "
      "sample of the full VBM. Reduced VBMs average {:.2f} with the most confident edges, and "
      "{:.2f} with random ones. {}",
      rows.Text(0, "corpus"), rows.Text(0, "samples"), LearnerOf(rows, results.settings),
      MeanOf(rows.Where({{"ratio", 1}}), "hamming_test").value, distance("cif"), distance("rand"),
      LikelihoodSentence(stationary.Where(
          {{"corpus", rows.At(0, "corpus")}, {"learner", rows.At(0, "learner")}})))}};
  if (rows.Text(0, "corpus") == kSynthetic) {
    blocks.emplace_back(
        Paragraph{fmt::format("There was no corpus, so this ran on a synthetic stand-in and its "
                              "claims are not tested. {}",
                              kHowToGetTheCorpus)});
  }
  return blocks;
}

Section ReportSection(const Results& results) {
  const Table& all = results.tables.at("newsgroups");
  Article article{
      "newsgroups", "20 Newsgroups (Fig. 6)",
      "It fits VBMs of several sizes to 100 terms of 20 Newsgroups, and scores each by the Hamming "
      "distance from the posts to the nearest of its samples. Our copy lacks the figure and its "
      "discussion, so the questions here are ours.",
      fmt::format(
          "We did the same on up to {} random splits of the corpus {}. The paper's CD can leave a "
          "false mode in which most terms are on, so we sample by annealing, and set CD beside "
          "converged fits. Those maximise the likelihood under the weak normal prior of boltzlab "
          "fit, and were checked against the data's moments. CD has the paper's rate and no prior. "
          "Its schedule is ours, with as many steps on few rows as on all. 20 Newsgroups was "
          "collected by Ken "
          "Lang and split by Jason Rennie; 20news_w100, if shown, was prepared by Sam Roweis.",
          all.Distinct("replicate").size(), all.Text(0, "corpus"))};
  if (all.Text(0, "corpus") == kOwnCorpus) {
    article.shown.emplace_back(
        Paragraph{"This run used your own table, called \"own\", in place of 20 Newsgroups. The "
                  "intervals are over splits of that one table, and say nothing of other data."});
  }
  article.we_found = Headline(results);
  for (const Cell& label : all.Distinct("corpus")) {
    const Table corpus = all.Where({{"corpus", label}});
    std::ranges::move(
        FiguresOf(label == all.At(0, "corpus") ? "fig_6" : "fig_6_w100", corpus, results),
        std::back_inserter(article.shown));
    article.we_found.emplace_back(ResultsGrid(corpus, results));
  }
  return article.ToSection();
}

}  // namespace boltzlab::newsgroups
