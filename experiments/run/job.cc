#include "experiments/run/job.h"

#include <algorithm>

#include "core/base/check.h"
#include "core/base/text.h"
#include "experiments/run/migration.h"
#include "experiments/run/vary.h"
#include "experiments/studies/robustness/robustness.h"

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
  for (const Variant& variant : record.variants) {
    plan.AddVariant(variant.name, [&] {
      const Settings varied = SettingsOf(record, variant);
      for (const Study& study : StudiesNamed(variant.studies)) study.plan(varied, catalog, plan);
    });
  }
  plan.OutputVariants();
  record.data = catalog.records();
  return {plan.graph(), std::move(record)};
}

std::vector<std::string> ExperimentsOf(const JobOptions& options) {
  std::vector<std::string> only = options.only;
  // Alone, it would have nothing to vary.
  if (only == std::vector<std::string>{kVariantsStudy}) {
    std::ranges::copy(robustness::kVaried, std::back_inserter(only));
  }
  // A study's grades rest on its listed settings too, so they come with it.
  if (std::ranges::find_first_of(only, robustness::kVaried) != only.end())
    only.emplace_back(kVariantsStudy);
  std::vector<std::string> names;
  for (const Study& study : only.empty() ? AllStudies() : StudiesNamed(only)) {
    if (only.empty() && ParseProfile(options.profile) < study.least_profile) continue;
    names.push_back(study.name);
  }
  return names;
}

}  // namespace

RunRecord Describe(const JobOptions& options, const Kernels& kernels) {
  Settings given = WithRetiredKeys(options.profile);
  if (!options.config.empty()) given.Load(options.config);
  for (const std::string& assignment : options.assignments) given.Assign(assignment);
  RunRecord record = Migrated({.profile = options.profile,
                               .seed = options.seed,
                               .experiments = ExperimentsOf(options),
                               .settings = given.values(),
                               .build = ThisBuild(),
                               .cpu = CpuName(),
                               .kernel_target = kernels.name(),
                               .kernel_family = kernels.family()});
  const Settings settings = SettingsOf(record);
  const std::vector<Variant> asked =
      AskedVariants(options.variations, settings, record.experiments);
  if (std::ranges::count(record.experiments, kVariantsStudy) > 0) {
    record.variants = robustness::ListedVariants(settings, record.experiments);
  } else if (!asked.empty()) {
    record.experiments.emplace_back(kVariantsStudy);
  }
  std::ranges::copy(asked, std::back_inserter(record.variants));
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

Settings SettingsOf(const RunRecord& record, const Variant& variant) {
  Settings settings = DefaultSettings(record.profile);
  for (const auto& [key, value] : record.settings) settings.Set(key, value);
  for (const auto& [key, value] : variant.settings) settings.Set(key, value);
  return settings;
}

TableSchema VariantSchema(TableSchema schema) {
  schema.name = VariantTable(schema.name);
  if (!schema.companion.empty()) schema.companion = VariantTable(schema.companion);
  schema.columns.insert(schema.columns.begin(), "setting");
  schema.keys.insert(schema.keys.begin(), "setting");
  return schema;
}

std::vector<TableSchema> SchemasOf(const RunRecord& record) {
  std::vector<TableSchema> schemas;
  std::vector<std::string> varied;
  for (const Variant& variant : record.variants) {
    std::ranges::copy(variant.studies, std::back_inserter(varied));
  }
  for (const Study& study : StudiesNamed(record.experiments)) {
    std::ranges::copy(study.tables, std::back_inserter(schemas));
  }
  if (std::ranges::count(record.experiments, kVariantsStudy) == 0) return schemas;
  for (const Study& study : StudiesNamed(varied)) {
    std::ranges::transform(study.tables, std::back_inserter(schemas), VariantSchema);
  }
  return schemas;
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
