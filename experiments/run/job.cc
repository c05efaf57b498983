#include "experiments/run/job.h"

#include <algorithm>

#include "core/base/check.h"
#include "core/base/text.h"
#include "experiments/harness/machine_info.h"

namespace boltzlab {
namespace {

template <class DataSource>
Job Planned(RunRecord record, const DataSource& source) {
  Plan plan(record.seed, record.build.code_digest + " " + record.kernel_family);
  DataCatalog catalog(source, plan);
  const Settings settings = SettingsOf(record);
  for (const Study& study : StudiesNamed(record.experiments)) {
    study.plan(settings, catalog, plan);
  }
  record.data = catalog.records();
  return {plan.graph(), std::move(record)};
}

}  // namespace

RunRecord Describe(const JobOptions& options, const Kernels& kernels) {
  Settings settings = DefaultSettings(options.profile);
  if (!options.config.empty()) settings.Load(options.config);
  for (const std::string& assignment : options.assignments) settings.Assign(assignment);
  RunRecord record{.profile = options.profile,
                   .seed = options.seed,
                   .settings = settings.values(),
                   .build = ThisBuild(),
                   .cpu = CpuName(),
                   .kernel_target = kernels.name(),
                   .kernel_family = kernels.family()};
  for (const Study& study : options.only.empty() ? AllStudies() : StudiesNamed(options.only)) {
    if (options.only.empty() && ParseProfile(options.profile) < study.least_profile) continue;
    record.experiments.push_back(study.name);
  }
  return record;
}

Job PlanJob(RunRecord record, const DataOptions& data) { return Planned(std::move(record), data); }

Job ReplanJob(RunRecord record) {
  const std::map<std::string, DataRecord> data = record.data;
  return Planned(std::move(record), data);
}

Settings DefaultSettings(const std::string& profile) {
  std::vector<Setting> declared;
  for (const Study& study : AllStudies()) {
    declared.insert(declared.end(), study.settings.begin(), study.settings.end());
  }
  return {std::move(declared), ParseProfile(profile)};
}

Settings SettingsOf(const RunRecord& record) {
  Settings settings = DefaultSettings(record.profile);
  for (const auto& [key, value] : record.settings) settings.Set(key, value);
  return settings;
}

std::vector<Study> StudiesNamed(const std::vector<std::string>& names) {
  std::vector<Study> studies = AllStudies();
  std::vector<std::string> known;
  for (const Study& study : studies) known.push_back(study.name);
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0) {
      throw InputError("unknown experiment '{}'; there are {}", name, Join(known, ", "));
    }
  }
  std::erase_if(studies, [&](const Study& e) { return std::ranges::count(names, e.name) == 0; });
  return studies;
}

}  // namespace boltzlab
