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
  for (const Experiment& experiment : ExperimentsNamed(record.experiments)) {
    experiment.plan(settings, catalog, plan);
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
  for (const Experiment& experiment :
       options.only.empty() ? AllExperiments() : ExperimentsNamed(options.only)) {
    record.experiments.push_back(experiment.name);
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
  for (const Experiment& experiment : AllExperiments()) {
    declared.insert(declared.end(), experiment.settings.begin(), experiment.settings.end());
  }
  return {std::move(declared), ParseProfile(profile)};
}

Settings SettingsOf(const RunRecord& record) {
  Settings settings = DefaultSettings(record.profile);
  for (const auto& [key, value] : record.settings) settings.Set(key, value);
  return settings;
}

std::vector<Experiment> ExperimentsNamed(const std::vector<std::string>& names) {
  std::vector<Experiment> experiments = AllExperiments();
  std::vector<std::string> known;
  for (const Experiment& experiment : experiments) known.push_back(experiment.name);
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0) {
      throw InputError("unknown experiment '{}'; there are {}", name, Join(known, ", "));
    }
  }
  std::erase_if(experiments,
                [&](const Experiment& e) { return std::ranges::count(names, e.name) == 0; });
  return experiments;
}

}  // namespace boltzlab
