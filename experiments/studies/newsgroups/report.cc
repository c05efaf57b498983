#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "experiments/claims/analysis.h"
#include "experiments/claims/judge.h"
#include "experiments/datasets/catalog.h"
#include "experiments/studies/newsgroups/newsgroups.h"

namespace boltzlab::newsgroups {
namespace {

Table MainCorpus(const Results& results) {
  const Table& all = results.tables.at("newsgroups");
  return all.Where({{"corpus", all.At(0, "corpus")}});
}

Table Rows(const Table& corpus, const char* sampler, std::string_view order) {
  return corpus.Where({{"sampler", sampler}, {"order", order}});
}

Table FullModel(const Table& corpus, const char* sampler) {
  return Rows(corpus, sampler, "cif").Where({{"ratio", 1}});
}

Panel RatioPanel(const Table& corpus, const char* sampler, const char* column, const char* title,
                 const char* y) {
  Panel panel{fmt::format("{} ({})", title, corpus.Text(0, "corpus")),
              {"share of total confidence kept"},
              {y}};
  for (const MethodStyle& order : {kCifOrder, kRandOrder}) {
    panel.series.push_back(
        order.Draw(MeansAlong(Rows(corpus, sampler, order.key), "ratio", column)));
  }
  const Table htest = Rows(corpus, sampler, "htest");
  panel.series.push_back(kCifHtest.Draw(
      {{MeanOf(htest, "confidence_share").value, MeanOf(htest, column)}}, Mark::kPoints));
  return panel;
}

Figure FigureSix(const std::string& name, const Table& corpus, const Table& baselines) {
  constexpr const char* kDistance = "Hamming distance (terms)";
  Figure figure{
      name,
      fmt::format(
          "Fig. 6 on the corpus {}, with 95% bands over splits. Lower distance and higher "
          "log-likelihood are better; the log-likelihood is an annealed estimate. The dashed "
          "lines use training rows, or independent terms, in place of a model's samples. A crowded "
          "sample has over half of the terms.",
          corpus.Text(0, "corpus")),
      {RatioPanel(corpus, "stationary", "hamming_test", "Test rows, stationary", kDistance),
       RatioPanel(corpus, "short", "hamming_test", "Test rows, short chains", kDistance),
       RatioPanel(corpus, "stationary", "hamming_train", "Training rows, stationary", kDistance),
       RatioPanel(corpus, "stationary", "loglik_test", "Test log-likelihood",
                  "log-likelihood (nats a row)"),
       RatioPanel(corpus, "stationary", "crowded_share", "False mode", "share of crowded samples")},
      3};
  for (const size_t p : {0, 1}) {
    for (const auto& [samples, ink] :
         {std::pair("training rows", kPurple), {"independent terms", kGrey}}) {
      figure.panels[p].series.push_back(
          ReferenceLine(samples, ink, {0, 1},
                        MeanOf(baselines.Where({{"samples", samples}}), "hamming_test").value));
    }
  }
  Panel paired{fmt::format("Test rows, paired ({})", corpus.Text(0, "corpus")),
               figure.panels[0].x,
               {"distance, CIF - Rand (terms)"},
               {},
               true};
  for (const char* sampler : {"stationary", "short"}) {
    Table rows = Rows(corpus, sampler, "cif");
    rows.Append(Rows(corpus, sampler, "rand"));
    paired.series.push_back({sampler, NthNeutralInk(paired.series.size()), Mark::kBand,
                             Along(rows, "ratio", [](const Table& level) {
                               return MeanInterval(
                                   Contrast(level, "hamming_test", "order", "cif", "rand"));
                             })});
  }
  figure.panels.push_back(paired);
  return figure;
}

std::string FullModelSentence(const Table& corpus) {
  const Table stationary = FullModel(corpus, "stationary");
  return fmt::format(
      "On the corpus {}, the full VBM has a test Hamming distance of {:.2f} from stationary "
      "samples "
      "and {:.2f} from short chains. Htest keeps {:.0f} of its {} edges.",
      corpus.Text(0, "corpus"), MeanOf(stationary, "hamming_test").value,
      MeanOf(FullModel(corpus, "short"), "hamming_test").value,
      MeanOf(Rows(corpus, "stationary", "htest"), "edges").value, stationary.Text(0, "edges"));
}

std::string SamplerSentences(const Table& corpus, const Table& baselines) {
  const auto percent = [](const Table& rows) { return 100 * MeanOf(rows, "crowded_share").value; };
  const auto converged = [&](const char* sampler) {
    return corpus.Where({{"sampler", sampler}, {"converged", 1}}).size();
  };
  return fmt::format(
      "Over half of the terms are on in {:.1f}% of real rows, in {:.1f}% of the full model's "
      "short "
      "chains, and in {:.1f}% of its stationary samples. The sampler converged in {} of {} rows of "
      "the "
      "table, and the short chains in {}. The largest standard error of a log-likelihood is {:.3f} "
      "nats.",
      percent(baselines.Where({{"samples", "training rows"}})), percent(FullModel(corpus, "short")),
      percent(FullModel(corpus, "stationary")), converged("stationary"), corpus.size() / 2,
      converged("short"), std::ranges::max(corpus.Numbers("loglik_se")));
}

bool IsSynthetic(const Table& corpus) { return corpus.Text(0, "corpus") == kSynthetic; }

Paragraph StandInNotice() {
  return {
      fmt::format("There was no corpus, so this ran on a synthetic stand-in and its claims are not "
                  "tested. {}",
                  kHowToGetTheCorpus)};
}

// What the run's own setting, alone, says.
std::string PowerSentence(Claim question) {
  question.trials.resize(1);
  const std::string objection = std::exchange(question.trials[0].objection, "");
  const Judgement alone = Judge(question);
  const Trial& trial = alone.trials[0];
  const Evidence& piece = alone.Deciding(trial);
  std::string outcome = piece.outcome == Outcome::kHolds ? "the answer is yes" : "the answer is no";
  if (piece.outcome == Outcome::kUnclear) {
    const std::optional<size_t> splits = ReplicatesToDecide(alone, trial);
    outcome = splits ? fmt::format("it would take about {} splits to decide", *splits)
                     : "it is too near its limit for more splits to decide";
  }
  return fmt::format(
      "{} under this setting alone: {} is {}, so {}.{}", question.id, piece.measure,
      Format(piece.interval), outcome,
      objection.empty() ? "" : " No grade rests on that, because " + objection + ".");
}

}  // namespace

std::vector<Block> Headline(const Results& results) {
  const Table corpus = MainCorpus(results);
  std::vector<Block> blocks = {Paragraph{FullModelSentence(corpus)}};
  if (IsSynthetic(corpus)) blocks.emplace_back(StandInNotice());
  return blocks;
}

Section ReportSection(const Results& results) {
  const Table main = MainCorpus(results);
  Article article{
      "newsgroups", "20 Newsgroups (Fig. 6)",
      "It fits VBMs of several sizes to 100 terms of 20 Newsgroups, and scores each by the Hamming "
      "distance from the posts to the nearest of its samples. Our copy lacks the figure and its "
      "discussion, so the questions here are ours.",
      fmt::format(
          "We did the same on {} random splits of the corpus {}, with {}. CD can leave a false "
          "mode in which most terms are on, which short Gibbs chains seldom reach, so we sample by "
          "annealing and show both. 20 Newsgroups was collected by Ken Lang and split by Jason "
          "Rennie; 20news_w100, if shown, was prepared by Sam Roweis.",
          main.Distinct("replicate").size(), main.Text(0, "corpus"),
          LearnerChoice(results.settings.Text("newsgroups.learner"),
                        results.settings.Text("newsgroups.cd_k"))
              .level)};
  if (main.Text(0, "corpus") == kOwnCorpus) {
    article.shown.emplace_back(
        Paragraph{"This run used your own table, called \"own\", in place of 20 Newsgroups. The "
                  "intervals are over splits of that one table, and say nothing of other data."});
  }
  if (IsSynthetic(main)) article.shown.emplace_back(StandInNotice());
  const Table& all = results.tables.at("newsgroups");
  for (const Cell& label : all.Distinct("corpus")) {
    const Table corpus = all.Where({{"corpus", label}});
    const Table baselines = results.tables.at("newsgroups_yardsticks").Where({{"corpus", label}});
    article.shown.emplace_back(
        FigureSix(label == all.At(0, "corpus") ? "fig_6" : "fig_6_w100", corpus, baselines));
    article.we_found.emplace_back(
        Paragraph{FullModelSentence(corpus) + " " + SamplerSentences(corpus, baselines)});
  }
  article.we_found.emplace_back(Paragraph{fmt::format(
      "In test log-likelihood, CIF less Rand is {} nats a row, averaged over the ratios between 0 "
      "and 1.",
      Format(MeanInterval(Contrast(InnerRatios(main), "loglik_test", "order", "cif", "rand"))))});
  for (const Claim& question : Claims(results)) {
    if (question.trials.empty()) continue;
    article.we_found.emplace_back(Paragraph{PowerSentence(question)});
  }
  return article.ToSection();
}

}  // namespace boltzlab::newsgroups
