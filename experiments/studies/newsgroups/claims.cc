#include <fmt/format.h>

#include <algorithm>

#include "experiments/claims/analysis.h"
#include "experiments/datasets/catalog.h"
#include "experiments/studies/newsgroups/newsgroups.h"

namespace boltzlab::newsgroups {
namespace {

constexpr const char* kPlace = "Fig. 6 of Zhao et al.";

Table AtRatio(const Table& rows, double ratio) {
  return rows.Where({{"order", "cif"}, {"ratio", ratio}});
}

std::vector<Evidence> ReducedAgainstFull(const Table& rows, double margin) {
  const Draws full = ByReplicate(AtRatio(rows, 1), "hamming_test");
  std::vector<Evidence> evidence;
  for (const double ratio : Levels(InnerRatios(rows), "ratio")) {
    evidence.push_back({fmt::format("the distance of CIF at ratio {:.2g} - full", ratio),
                        MomentsOf(Minus(ByReplicate(AtRatio(rows, ratio), "hamming_test"), full)),
                        Lower(margin)});
  }
  std::ranges::stable_sort(
      evidence, {}, [](const Evidence& piece) { return std::get<Moments>(piece.value).mean; });
  return evidence;
}

}  // namespace

std::string ObjectionTo(const Table& rows, const Results& results) {
  // Of the distance from its own rows to samples of independent terms, that the full model removes.
  constexpr double kLeastGain = 0.05;
  constexpr double kMostInFalseMode = 0.2;  // Of the samples of any one model.
  const size_t unconverged = rows.Where({{"converged", 0}}).size();
  if (static_cast<double>(rows.size() - unconverged) <
      kLeastConverged * static_cast<double>(rows.size()))
    return fmt::format("{} of {} models did not converge", unconverged, rows.size());
  const Table real = results.tables.at("newsgroups_yardsticks")
                         .Where({{"corpus", rows.At(0, "corpus")}, {"samples", "training rows"}});
  const double crowded = std::ranges::max(rows.Numbers("crowded_share"));
  if (crowded > MeanOf(real, "crowded_share").value + kMostInFalseMode)
    return fmt::format("a model has {:.0f}% of its samples in a false mode", 100 * crowded);
  double worst = 0;
  for (const MethodStyle& order : {kCifOrder, kRandOrder}) {
    double best = -HUGE_VAL;
    for (const Point& fit :
         MeansAlong(rows.Where({{"order", order.key}}), "ratio", "loglik_train")) {
      worst = std::max(worst, best - fit.y.value);
      best = std::max(best, fit.y.value);
    }
  }
  if (worst > results.settings.Number("newsgroups.tolerance"))
    return fmt::format("a model fits {:.2f} nats a row worse than one that it contains", worst);
  const double full = MeanOf(AtRatio(rows, 1), "hamming_train").value;
  const double independent = MeanOf(AtRatio(rows, 0), "hamming_train").value;
  if (full <= (1 - kLeastGain) * independent) return "";
  return fmt::format(
      "the full model has learned next to nothing: its distance from its own rows is {:.2f}, and "
      "that of independent terms {:.2f}",
      full, independent);
}

std::vector<Claim> Claims(const Results& results) {
  const Table all = results.tables.at("newsgroups").Where({{"sampler", "stationary"}});
  const std::string where =
      all.Text(0, "corpus") == kOwnCorpus ? "On your table, " : "On newsgroup posts, ";
  const auto question = [&](const char* id, const char* statement, const char* rule) {
    return Claim{id, {}, Role::kQuestion, kPlace, where + statement, "not in our copy", rule};
  };
  Claim order = question("N1", "the most confident edges beat as many random ones",
                         "On the test rows, the Hamming distance, averaged over the ratios between "
                         "0 and 1, is lower for CIF than for Rand by more than the margin.");
  Claim reduced =
      question("N2", "dropping the least confident edges beats keeping all, by Hamming distance",
               "On the test rows, at some ratio between 0 and 1, the Hamming distance "
               "of CIF is lower than the full model's by more than the margin.");
  reduced.one_piece_is_enough = true;

  const auto text = [&](const std::string& key) {
    return results.settings.Text("newsgroups." + key);
  };
  const double margin = results.settings.Number("newsgroups.margin");
  for (const Table& rows : Arms(all)) {
    if (rows.Text(0, "corpus") == kSynthetic) continue;
    std::vector<Choice> choices = {
        {"the learner", LearnerOf(rows, results.settings)},
        {"the number of training rows", rows.Text(0, "samples") + " rows"}};
    if (rows.Text(0, "learner") != "ml") {
      choices.push_back({"the number of epochs", text("epochs") + " epochs"});
      choices.push_back({"the batch", "batch " + text("batch")});
    }
    choices.push_back({"the list of terms", rows.Text(0, "corpus")});
    const std::string objection = ObjectionTo(rows, results);
    const Draws gaps = Contrast(InnerRatios(rows), "hamming_test", "order", "cif", "rand");
    order.trials.push_back(
        {choices, {{"the distance of CIF - Rand", MomentsOf(gaps), Lower(margin)}}, objection});
    reduced.trials.push_back({choices, ReducedAgainstFull(rows, margin), objection});
  }
  return {order, reduced};
}

}  // namespace boltzlab::newsgroups
