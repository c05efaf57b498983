#include <fmt/format.h>

#include <algorithm>

#include "experiments/claims/analysis.h"
#include "experiments/datasets/catalog.h"
#include "experiments/studies/newsgroups/newsgroups.h"

namespace boltzlab::newsgroups {
namespace {

constexpr const char* kPlace = "Fig. 6 of Zhao et al.";

// `rows` are those of one corpus and one sampler.
std::string ObjectionTo(Table rows, double tolerance) {
  const size_t unconverged = rows.Where({{"converged", 0}}).size();
  if (5 * unconverged > rows.size()) {
    return fmt::format("{} of {} sets of samples did not converge", unconverged, rows.size());
  }
  const char* fit = "loglik_train";
  for (size_t r = 0; r < rows.size(); ++r) rows.At(r, fit) = -rows.Number(r, fit);
  double worst = 0;
  for (const MethodStyle& order : {kCifOrder, kRandOrder}) {
    worst = std::max(worst, WorstRise(rows.Where({{"order", order.key}}), "ratio", fit));
  }
  if (worst <= tolerance) return "";
  return fmt::format("a model fits {:.2f} nats a row worse than one that it contains", worst);
}

std::vector<Evidence> ReducedAgainstFull(const Table& rows, double margin) {
  const Draws full = ByReplicate(rows.Where({{"order", "cif"}, {"ratio", 1}}), "hamming_test");
  const Table reduced = InnerRatios(rows);
  std::vector<Evidence> evidence;
  for (const MethodStyle& order : {kCifOrder, kRandOrder}) {
    for (const double ratio : Levels(reduced, "ratio")) {
      const Table model = reduced.Where({{"order", order.key}, {"ratio", ratio}});
      evidence.push_back(
          {fmt::format("the distance of {} at ratio {:.2g} - full", order.label, ratio),
           MomentsOf(Minus(ByReplicate(model, "hamming_test"), full)), Lower(margin)});
    }
  }
  std::ranges::stable_sort(
      evidence, {}, [](const Evidence& piece) { return std::get<Moments>(piece.value).mean; });
  return evidence;
}

}  // namespace

std::vector<Claim> Claims(const Results& results) {
  const Table& all = results.tables.at("newsgroups");
  const std::string where =
      all.Text(0, "corpus") == kOwnCorpus ? "On your table, " : "On newsgroups, ";
  const auto question = [&](const char* id, const char* statement, const char* rule) {
    return Claim{id, {}, Role::kQuestion, kPlace, where + statement, "not in our copy", rule};
  };
  Claim order =
      question("N1", "CIF beats Rand at equal size",
               "On the test rows, the paired difference in Hamming distance, averaged over the "
               "ratios between 0 and 1, is below 0, and not shown to be within the margin.");
  Claim reduced = question("N2", "some reduced VBM beats the full one",
                           "On the test rows, at least one reduced model's paired difference in "
                           "Hamming distance is below 0, and not shown to be within the margin.");
  reduced.one_piece_is_enough = true;

  const auto text = [&](const std::string& key) {
    return results.settings.Text("newsgroups." + key);
  };
  const double margin = results.settings.Number("newsgroups.margin");
  for (const Cell& corpus : all.Distinct("corpus")) {
    if (corpus == Cell(kSynthetic)) continue;
    for (const std::string sampler : {"stationary", "short"}) {
      const Table rows = all.Where({{"corpus", corpus}, {"sampler", sampler}});
      const auto add = [&](Claim& claim, std::vector<Evidence> evidence) {
        claim.trials.push_back(
            {{LearnerChoice(text("learner"), text("cd_k")),
              {"the number of epochs", text("epochs") + " epochs"},
              {"the batch", "batch " + text("batch")},
              {"the sampler", sampler + " samples"},
              {"the list of terms", corpus.text()}},
             std::move(evidence),
             ObjectionTo(rows, results.settings.Number("newsgroups.tolerance"))});
      };
      const Draws gaps = Contrast(InnerRatios(rows), "hamming_test", "order", "cif", "rand");
      add(order, {{"the distance of CIF - Rand", MomentsOf(gaps), Lower(margin)}});
      add(reduced, ReducedAgainstFull(rows, margin));
    }
  }
  return {order, reduced};
}

}  // namespace boltzlab::newsgroups
