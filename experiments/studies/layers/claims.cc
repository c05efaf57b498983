#include <fmt/format.h>

#include <algorithm>

#include "experiments/claims/analysis.h"
#include "experiments/studies/layers/layers.h"

namespace boltzlab::layers {
namespace {

std::string ObjectionTo(const Table& rows, double tolerance) {
  const size_t unconverged = rows.Where({{"converged", 0}}).size();
  if (static_cast<double>(rows.size() - unconverged) <
      kLeastConverged * static_cast<double>(rows.size())) {
    return fmt::format("{} of {} {} did not converge", unconverged, rows.size(),
                       rows.At(0, "data") == Cell(kMnist) ? "scores" : "fits");
  }
  const double full = MeanOf(rows.Where({{"arm", "full"}}), "loglik_train").value;
  double worst = 0;
  for (const Cell& arm : rows.Distinct("arm")) {
    for (const Cell& share : rows.Where({{"arm", arm}}).Distinct("share")) {
      const Table model = rows.Where({{"arm", arm}, {"share", share}});
      worst = std::max(worst, MeanOf(model, "loglik_train").value - full);
    }
  }
  if (worst <= tolerance) return "";
  return fmt::format(
      "the full machine fits its own rows {:.3f} nats worse than one that it contains", worst);
}

struct Question {
  const char* statement;
  const char* other;  // The arm that CIF is held against.
  const char* label;
};

constexpr Question kQuestions[] = {
    {"layers chosen by CIF beat random ones with as many edges", "rand", "random"},
    {"layers chosen by CIF beat narrower dense ones with as many edges", "narrow", "narrow"},
    {"layers chosen by CIF beat those that keep as many of the largest weights", "weight",
     "largest weights"},
    {"layers chosen by CIF-Htest beat those with every edge", "full", "all edges"}};

std::vector<Evidence> EvidenceOn(const Question& question, const Table& rows, double margin) {
  if (question.other == std::string_view("full")) {
    return {{"the log-likelihood of CIF-Htest - all edges",
             MomentsOf(Gains(rows, "htest", Cell(), "full", 1)), Higher(margin)}};
  }
  std::vector<Evidence> evidence;
  for (const double share : Levels(rows.Where({{"arm", "cif"}}), "share")) {
    const std::string part = fmt::format("{:g}% of the edges", 100 * share);
    evidence.push_back({fmt::format("the log-likelihood of CIF - {} at {}", question.label, part),
                        MomentsOf(Gains(rows, "cif", share, question.other, share)), Higher(margin),
                        part});
  }
  return evidence;
}

bool IsWorse(const Trial& trial) {
  return trial.admissible() && std::ranges::any_of(trial.evidence, [&](const Evidence& piece) {
           return IntervalOf(piece.value, 0.05 / static_cast<double>(trial.evidence.size())).high <
                  0;
         });
}

}  // namespace

std::vector<SettingRows> SettingsIn(const Results& results) {
  const Table& all = results.tables.at("layers");
  std::vector<SettingRows> settings;
  for (const Cell& data : all.Distinct("data")) {
    const Table own = all.Where({{"data", data}});
    if (data == Cell(kMnist)) {
      for (const Cell& layers : own.Distinct("layers")) {
        settings.push_back({own.Where({{"layers", layers}}),
                            {{"the layers", layers.text() + " hidden units"}},
                            true});
      }
      continue;
    }
    for (const Cell& rows : own.Distinct("rows")) {
      for (const Cell& learner : own.Distinct("learner")) {
        settings.push_back(
            {own.Where({{"rows", rows}, {"learner", learner}}),
             {{"the target", data == Cell("deep") ? "deep targets" : "Jeffreys targets"},
              {"the sample size", "N = " + rows.text()},
              {"the learner", learner == Cell("ml") ? "exact likelihood" : "persistent chains"}}});
      }
    }
  }
  return settings;
}

std::vector<double> Gains(const Table& rows, std::string_view arm, const Cell& share,
                          std::string_view other, const Cell& other_share) {
  return Minus(ByReplicate(rows.Where({{"arm", arm}, {"share", share}}), "loglik_test"),
               ByReplicate(rows.Where({{"arm", other}, {"share", other_share}}), "loglik_test"));
}

std::vector<Claim> Claims(const Results& results) {
  const std::vector<SettingRows> settings = SettingsIn(results);
  std::vector<Claim> claims;
  for (const bool mnist : {false, true}) {
    const std::string prefix = mnist ? "layers.mnist_" : "layers.";
    for (const Question& question : kQuestions) {
      Claim claim{
          fmt::format("L{}", claims.size() + 1),
          {},
          Role::kQuestion,
          "Section VI of Zhao et al.",
          fmt::format("{}, {}", mnist ? "On MNIST" : "In small deep machines", question.statement),
          "proposed, and not run",
          fmt::format("The difference in log-likelihood {} exceeds the margin.",
                      mnist ? "of the test rows, over runs of training,"
                            : "under the target, paired by target,")};
      for (const SettingRows& setting : settings) {
        if (setting.mnist != mnist) continue;
        claim.trials.push_back(
            {setting.choices,
             EvidenceOn(question, setting.rows, results.settings.Number(prefix + "margin")),
             ObjectionTo(setting.rows, results.settings.Number(prefix + "tolerance"))});
      }
      const auto worse = std::ranges::count_if(claim.trials, IsWorse);
      for (const Grade grade : {Grade::kDoesNotHold, Grade::kDependsOnSettings}) {
        claim.remarks[grade] = fmt::format("CIF is measurably worse under {} of the {} settings.",
                                           worse, claim.trials.size());
      }
      claims.push_back(std::move(claim));
    }
  }
  return claims;
}

}  // namespace boltzlab::layers
