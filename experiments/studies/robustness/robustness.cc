#include "experiments/studies/robustness/robustness.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "experiments/harness/plan.h"
#include "experiments/studies/robustness/fraction.h"
#include "experiments/studies/sweep/held_out.h"

namespace boltzlab::robustness {
namespace {

using Changes = std::map<std::string, std::string>;  // The keys lack the study's name.
using Factor = std::vector<Changes>;

template <class Value>
Factor Each(const char* key, const std::vector<Value>& values) {
  Factor factor;
  for (const Value& value : values) factor.push_back({{key, fmt::format("{}", value)}});
  return factor;
}

Changes Learner(const char* name, const char* k = "1") { return {{"learner", name}, {"cd_k", k}}; }

// The plausible values of what the paper leaves open. They were fixed before any of them was run,
// and must not follow the results.
std::vector<Factor> OpenSettings(const std::string& study, const Settings& settings) {
  if (study == "newsgroups") {
    return {{Learner("cd"), Learner("cd", "5"), Learner("pcd")},
            Each("epochs", settings.Counts("robustness.epochs")),
            Each<int>("batch", {10, 100})};
  }
  std::vector<Factor> factors = {{Learner("cd"), Learner("ml"), Learner("pcd"), Learner("cd", "3")},
                                 Each("steps", settings.Counts("robustness.steps")),
                                 Each("cv_score", sweep::HeldOutScores())};
  if (study == "vbm") {
    factors.push_back(Each<double>("rate", {0.03, 0.1, 0.3}));
    factors.push_back(Each<double>("start_sd", {0, 0.1}));
  } else {
    factors.push_back(Each<double>("rate", {0.05, 0.15, 0.5}));
    factors.push_back(Each<double>("start_sd", {0.01, 0.1, 0.5}));
    factors.push_back(Each<int>("hidden", {1, 2, 5, 10, 20}));
  }
  return factors;
}

// To be affordable, a variant has one sample size from each of the paper's three groups, and
// coarser steps in the number of edges.
Changes Sizes(const std::string& study, const Settings& settings, const Changes& chosen) {
  const auto text = [&](const std::string& key) { return settings.Text("robustness." + key); };
  if (study == "newsgroups") {
    return {{"replicates", text("newsgroups_replicates")},
            {"ratio_steps", "2"},
            {"converged_replicates", "0"},
            {"samples", fmt::format("[{}]", settings.Counts("newsgroups.samples").back())}};
  }
  const bool sparse = chosen.contains("targets");
  Changes sizes = {{"replicates", text((sparse ? "sparse" : study) + "_replicates")},
                   {"doublings", sparse ? "0" : text(study + "_doublings")},
                   {"samples", "[100,900,3000]"},
                   {"curve_samples", "[100,900,3000]"},
                   {"curve_steps", "5"},
                   {"candidates", "4"},
                   {"control_factor", chosen.at("learner") == "ml" ? "1" : "0"}};
  if (study == "vbm") sizes["other_variables"] = "[" + settings.Text("vbm.variables") + "]";
  if (study == "vrbm") sizes["short_steps"] = chosen.at("steps");
  return sizes;
}

Variant MakeVariant(std::string name, const std::string& study, const Settings& settings,
                    Changes changes) {
  changes.merge(Sizes(study, settings, changes));
  Variant variant{std::move(name), true, {study}};
  for (const auto& [key, value] : changes)
    variant.settings[fmt::format("{}.{}", study, key)] = value;
  return variant;
}

}  // namespace

std::vector<Variant> ListedVariants(const Settings& settings,
                                    std::span<const std::string> studies) {
  std::vector<Variant> variants;
  for (const std::string study : kVaried) {
    if (std::ranges::count(studies, study) == 0) continue;
    const std::vector<Factor> factors = OpenSettings(study, settings);
    std::vector<size_t> levels;
    for (const Factor& factor : factors) levels.push_back(factor.size());
    const auto add = [&](const std::string& kind, const Changes& shared) {
      size_t number = 0;
      for (const auto& point : BalancedFraction(levels, settings.Count("robustness." + kind))) {
        Changes changes = shared;
        for (size_t f = 0; f < factors.size(); ++f) changes.merge(Changes(factors[f][point[f]]));
        variants.push_back(
            MakeVariant(fmt::format("{}{}", kind, ++number), study, settings, changes));
      }
    };
    add(study, {});
    if (study == "vbm") add("sparse", {{"targets", "sparse"}});
  }
  return variants;
}

void AddTrials(const Variant& variant, const std::vector<Claim>& varied,
               std::vector<Claim>& claims) {
  const bool sparse = variant.settings.contains("vbm.targets");
  for (const Claim& theirs : varied) {
    // The paper's claims are about its own targets.
    if (sparse && theirs.id != "S1" && theirs.id != "S2") continue;
    auto claim = std::ranges::find(claims, theirs.id, &Claim::id);
    if (claim == claims.end()) claim = claims.insert(claim, theirs);
    for (const Trial& trial : theirs.trials) {
      if (std::ranges::count(claim->trials, trial.choices, &Trial::choices) == 0) {
        claim->trials.push_back(trial);
      }
    }
  }
}

Study MakeStudy() {
  constexpr Origin kOurs = Origin::kOurs;
  const auto points = [](double seconds) { return Whole(0, 2000, CpuSecondsEach(seconds)); };
  const auto replicates = [](double seconds) { return Whole(2, 1000, CpuSecondsEach(seconds)); };
  std::vector<Setting> settings = {
      {"vbm", kOurs, points(4), {"12", "2", "48"}, "points of the grid of open settings, for vbm"},
      {"vrbm", kOurs, points(10), {"20", "2", "60"}, "the same for vrbm"},
      {"newsgroups", kOurs, points(10), {"0", "1", "12"}, "the same for the CD of newsgroups"},
      {"sparse", kOurs, points(4), {"4", "1", "12"}, "the same for vbm on sparse targets"},
      {"vbm_replicates",
       kOurs,
       replicates(1),
       {"20", "3", "400"},
       "targets at each point to begin with, for vbm"},
      {"vrbm_replicates", kOurs, replicates(10), {"20", "3", "160"}, "the same for vrbm"},
      {"vbm_doublings", kOurs, Whole(0, 6), {"4", "0", "0"}, "vbm.doublings at each point"},
      {"vrbm_doublings", kOurs, Whole(0, 6), {"3", "0", "0"}, "vrbm.doublings at each point"},
      {"newsgroups_replicates", kOurs, replicates(10), {"5", "3", "25"}, "splits at each point"},
      {"sparse_replicates",
       kOurs,
       replicates(1),
       {"40", "3", "100"},
       "sparse targets at each point"},
      {"steps", kOurs, ListOf(Whole(1, 1e6)), {"1000,4000", "100,200"}, "steps of CD in the grid"},
      {"epochs", kOurs, ListOf(Whole(1, 1000)), {"4,12", "1,2"}, "epochs of CD in the grid"}};
  for (Setting& setting : settings) setting.key = "robustness." + setting.key;
  return {.name = kVariantsStudy,
          .settings = settings,
          .plan = [](const Settings&, DataCatalog&, Plan&) {}};
}

}  // namespace boltzlab::robustness
