// The page behind the article.
#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "experiments/claims/ledger.h"
#include "experiments/run/article.h"
#include "experiments/run/job.h"
#include "experiments/run/robustness_section.h"

namespace boltzlab {

namespace {

Section FailuresSection(const RunRecord& record) {
  Grid grid{{"Task", "Cause"}, {}, true};
  for (const auto& [task, cause] : record.failures) grid.rows.push_back({task, cause});
  return {
      "failures",
      "Tasks that failed",
      {Paragraph{"An experiment with a failed task is left out of this report, claims and all."},
       grid}};
}

// Without those that are younger than the run.
Settings RecordedSettings(const RunRecord& record) {
  std::vector<Setting> declared = DefaultSettings(record.profile).declared();
  std::erase_if(declared,
                [&](const Setting& setting) { return !record.settings.contains(setting.key); });
  Settings settings(std::move(declared), ParseProfile(record.profile));
  for (const auto& [key, value] : record.settings) settings.Set(key, value);
  return settings;
}

Section SettingsSection(const Settings& settings, std::span<const std::string> studies) {
  Grid grid{{"Setting", "Value", "From", "Meaning"}, {}, true};
  for (const Setting& setting : settings.declared()) {
    if (std::ranges::count(studies, Split(setting.key, '.')[0]) == 0) continue;
    grid.rows.push_back({setting.key, ReplaceAll(settings.Text(setting.key), ",", ", "),
                         setting.origin == Origin::kOurs ? "our choice" : "the paper",
                         setting.help});
  }
  return {
      "settings",
      "Our choices of settings",
      {Paragraph{"The papers leave the settings marked \"our choice\" open. For the others, the "
                 "default of the paper profile is the paper's value."},
       grid}};
}

Section ProvenanceSection(const RunRecord& record) {
  const BuildInfo& build = record.build;
  Grid grid{{"Item", "Value"},
            {{"Program", fmt::format("boltzlab {}, commit {}{}", build.version, build.commit,
                                     build.dirty ? ", with uncommitted changes" : "")},
             {"Code digest", build.code_digest},
             {"Run", fmt::format("profile {}, seed {}", record.profile, record.seed)},
             {"Built with", build.compiler + ", " + build.libraries},
             {"Processor", fmt::format("{}, kernels {}", record.cpu, record.kernel_target)}},
            true};
  for (const auto& [name, data] : record.data) {
    grid.rows.push_back({"Data " + name, fmt::format("{}, {} x {}, SHA-256 {}", data.label,
                                                     data.rows, data.columns, data.digest)});
  }
  return {"provenance", "Provenance", {grid}};
}

}  // namespace

std::vector<std::string> Caveats(const FinishedRun& run) {
  const RunRecord& record = run.record;
  std::vector<std::string> caveats = run.caveats;
  if (record.profile == "smoke") {
    caveats.emplace_back(
        "This is the smoke profile, which only shows that the program works. Its grades are not "
        "findings.");
  } else if (std::ranges::none_of(record.variants, &Variant::listed) &&
             (run.results.tables.contains("vbm") || run.results.tables.contains("vrbm"))) {
    caveats.emplace_back(
        "This run lacks the robustness study, so its grades rest on few settings.");
  }
  const Settings defaults = DefaultSettings(record.profile);
  const Settings recorded = RecordedSettings(record);
  std::vector<std::string> departures;
  for (const auto& [key, value] : recorded.values()) {
    const bool is_run = std::ranges::count(record.experiments, key.substr(0, key.find('.'))) > 0;
    const Origin origin = std::ranges::find(defaults.declared(), key, &Setting::key)->origin;
    if (is_run && origin == Origin::kPaper && value != defaults.Text(key)) {
      departures.push_back(fmt::format("{} = {}", key, value));
    }
  }
  if (!departures.empty()) {
    caveats.push_back(
        fmt::format("This run departs from the paper's own settings: {}.", Join(departures, ", ")));
  }
  if (const auto corpus = record.data.find("corpus");
      corpus != record.data.end() && corpus->second.label == kSynthetic) {
    caveats.emplace_back("The corpus is a synthetic stand-in.");
  }
  if (!record.failures.empty()) caveats.emplace_back("Some tasks failed, so evidence is missing.");
  return caveats;
}

std::vector<Section> EvidenceSections(const FinishedRun& run, std::span<const Judgement> claims) {
  std::vector<Section> sections;
  if (!run.record.failures.empty()) sections.push_back(FailuresSection(run.record));
  if (const std::vector<Block> varied = VariationBlocks(run); !varied.empty()) {
    sections.push_back({"variations", "Your variations", varied});
  }
  for (const Study& study : StudiesNamed(run.record.experiments)) {
    if (!study.section || !IsComplete(study, run.results)) continue;
    sections.push_back(study.section(run.results));
    if (study.claims) sections.back().blocks.emplace_back(FindingsList(ClaimsOf(run, study)));
  }
  if (!claims.empty()) {
    sections.insert(sections.end(),
                    {RobustnessSection(claims), LedgerSection(claims), EvidenceSection(claims)});
  }
  sections.push_back(SettingsSection(RecordedSettings(run.record), run.record.experiments));
  sections.push_back(ProvenanceSection(run.record));
  return sections;
}

}  // namespace boltzlab
