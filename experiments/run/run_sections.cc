#include "experiments/run/run_sections.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"

namespace boltzlab {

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

}  // namespace boltzlab
