#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "experiments/claims/analysis.h"
#include "experiments/datasets/catalog.h"
#include "experiments/studies/newsgroups/newsgroups.h"

namespace boltzlab::newsgroups {
namespace {

constexpr const char* kPlace = "our question on Fig. 6 of Zhao et al.";

struct Measure {
  const char* label;
  const char* sampler;
  const char* column;
  bool higher_is_better = false;

  Outcome Better(const Interval& gap) const {
    return higher_is_better ? Above(gap, 0) : Below(gap, 0);
  }
};

// Short chains are not samples of the model, so no verdict rests on them.
constexpr std::array<Measure, 2> kMeasures = {
    {{"Hamming distance", "stationary", "hamming_test"},
     {"log-likelihood", "stationary", "loglik_test", true}}};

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

// One reduced model that is better is enough, and it takes all of them being no better to fail.
Evidence BestReduced(const Table& corpus, const Measure& measure) {
  const Draws full = ByReplicate(FullModel(corpus, measure.sampler), measure.column);
  const Table reduced = InnerRatios(corpus.Where({{"sampler", measure.sampler}}));
  const size_t models = reduced.size() / full.size();
  std::vector<Evidence> all;
  for (const MethodStyle& order : {kCifOrder, kRandOrder}) {
    for (const double ratio : Levels(reduced, "ratio")) {
      const Table rows = reduced.Where({{"order", order.key}, {"ratio", ratio}});
      const Interval gap = MeanInterval(MomentsOf(Minus(ByReplicate(rows, measure.column), full)),
                                        0.05 / static_cast<double>(models));
      all.push_back({measure.label, fmt::format("{} at ratio {:.3g} - full", order.label, ratio),
                     gap, measure.Better(gap)});
    }
  }
  return std::ranges::max(all, {}, [&](const Evidence& piece) {
    return std::pair(piece.outcome, (measure.higher_is_better ? 1 : -1) * piece.interval.value);
  });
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
      "CD-1 can leave a false mode in which most terms are on, and short Gibbs chains seldom reach "
      "it. "
      "Over half of the terms are on in {:.1f}% of real posts, in {:.1f}% of the full model's "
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

}  // namespace

std::vector<Claim> Claims(const Results& results) {
  Claim order{"N1", kPlace, "On newsgroups, CIF beats Rand at equal size", "not in our copy",
              "On the test rows, the paired difference averaged over the ratios between 0 and 1 "
              "favours CIF. It is judged by Hamming distance to stationary samples, and by "
              "log-likelihood."};
  Claim reduced{
      "N2", kPlace, "On newsgroups, some reduced VBM beats the full one", "not in our copy",
      "On the test rows, the paired difference favours at least one reduced model. The best "
      "is shown, with an interval widened for the number of models (Bonferroni)."};
  const Table corpus = MainCorpus(results);
  if (IsSynthetic(corpus)) return {order, reduced};
  for (const Measure& measure : kMeasures) {
    const Table inner = InnerRatios(corpus.Where({{"sampler", measure.sampler}}));
    const Interval gap = MeanInterval(Contrast(inner, measure.column, "order", "cif", "rand"));
    order.evidence.push_back({measure.label, "CIF - Rand", gap, measure.Better(gap)});
    reduced.evidence.push_back(BestReduced(corpus, measure));
  }
  return {order, reduced};
}

std::vector<Block> Headline(const Results& results) {
  const Table corpus = MainCorpus(results);
  std::vector<Block> blocks = {Paragraph{FullModelSentence(corpus)}};
  if (IsSynthetic(corpus)) blocks.emplace_back(StandInNotice());
  return blocks;
}

Section ReportSection(const Results& results) {
  Section section{
      "newsgroups",
      "20 Newsgroups (Fig. 6)",
      {Paragraph{"Our copy of the paper lacks Fig. 6 and its discussion, so the questions "
                 "N1 and N2 are ours. The corpus was collected by Ken Lang and split by "
                 "Jason Rennie; 20news_w100, if shown, was prepared by Sam Roweis."}}};
  if (IsSynthetic(MainCorpus(results))) section.blocks.emplace_back(StandInNotice());
  const Table& all = results.tables.at("newsgroups");
  for (const Cell& label : all.Distinct("corpus")) {
    const Table corpus = all.Where({{"corpus", label}});
    const Table baselines = results.tables.at("newsgroups_yardsticks").Where({{"corpus", label}});
    section.blocks.insert(
        section.blocks.end(),
        {Paragraph{FullModelSentence(corpus)},
         FigureSix(label == all.At(0, "corpus") ? "fig_6" : "fig_6_w100", corpus, baselines),
         Paragraph{SamplerSentences(corpus, baselines)}});
  }
  return section;
}

}  // namespace boltzlab::newsgroups
