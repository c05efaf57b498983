#include "experiments/run/migration.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>

#include "core/base/check.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "experiments/claims/ledger.h"
#include "experiments/harness/plan.h"
#include "experiments/harness/row_match.h"
#include "experiments/run/job.h"
#include "experiments/run/read_table.h"
#include "experiments/studies/likelihood/likelihood.h"
#include "experiments/studies/newsgroups/newsgroups.h"

namespace boltzlab {
namespace {

using SettingValues = std::map<std::string, std::string>;

constexpr const char* kAnnealingCap = "newsgroups.annealing_sweeps";
// Keys that no longer have an effect. Doublings have taken the place of the last two.
constexpr std::array kIgnoredKeys = {"selection.temperatures", "vbm.curve_factor",
                                     "vrbm.curve_factor"};

// The cap on annealing was the product of these.
std::vector<Setting> FactorsOfTheCap() {
  return {{"newsgroups.islands", Origin::kOurs, Whole(2, 256), {"8", "4"}},
          {"newsgroups.chains", Origin::kOurs, Whole(16, 65'536), {"512", "128"}},
          {"newsgroups.temperatures", Origin::kOurs, Whole(1, 100'000), {"250", "40"}},
          {"newsgroups.sweeps", Origin::kOurs, Whole(1, 1000), {"4", "1"}}};
}

// `usual` has a value for the cap and for each factor that `values` leaves out.
SettingValues WithoutRetiredKeys(SettingValues values, const SettingValues& usual) {
  const auto number = [](const std::string& key, const SettingValues& among) {
    const std::optional<double> value = ParseNumber(among.at(key));
    if (!value) throw InputError("{} takes a number, not '{}'", key, among.at(key));
    return *value;
  };
  for (const Setting& factor : FactorsOfTheCap()) {
    if (!values.contains(factor.key)) continue;
    values.try_emplace(kAnnealingCap, usual.at(kAnnealingCap));
    values[kAnnealingCap] =
        fmt::format("{}", std::ceil(number(kAnnealingCap, values) * number(factor.key, values) /
                                    number(factor.key, usual)));
    values.erase(factor.key);
  }
  for (const char* key : kIgnoredKeys) values.erase(key);
  return values;
}

void AddColumn(const std::string& name, const std::function<Cell(size_t row)>& value,
               Table& table) {
  table = WithColumn(table, name, value);
}

void AddLaterTables(FinishedRun& run) {
  for (const TableSchema& schema : SchemasOf(run.record)) {
    for (const std::string name :
         {"rademacher_extremes", "rademacher_fitted", "theory_submanifolds"}) {
      const auto failed = [&](const TaskFailure& failure) {
        return failure.task.find(name.substr(0, name.find('_')) + "/") != std::string::npos;
      };
      if (schema.name.ends_with(name) && std::ranges::none_of(run.record.failures, failed)) {
        run.results.tables.try_emplace(schema.name, schema.columns);
      }
    }
  }
}

// Each model was fitted by the CD of its settings, to all training rows of its corpus.
void AddLearnersAndSamples(const RunRecord& record, Table& models) {
  if (models.Has("learner")) return;
  std::map<std::string, Settings> settings = {{"", SettingsOf(record)}};
  for (const Variant& variant : record.variants)
    settings.emplace(variant.name, SettingsOf(record, variant));
  const auto settings_of = [&](size_t r) -> const Settings& {
    const auto own = settings.find(models.Has("setting") ? models.Text(r, "setting") : "");
    return (own == settings.end() ? settings.begin() : own)->second;
  };
  const auto training_rows = [&](size_t r) {
    size_t rows = settings_of(r).Count("newsgroups.rows");
    for (const auto& [name, data] : record.data) {
      if (data.label == models.Text(r, "corpus")) rows = std::min(rows, data.rows);
    }
    return rows - newsgroups::TestRows(settings_of(r), rows);
  };
  AddColumn("learner", [&](size_t r) { return settings_of(r).Text("newsgroups.learner"); }, models);
  AddColumn("samples", training_rows, models);
}

// Version 0.1 fitted in a way of its own, and scored each model before and after persistent CD.
void KeepFinishedModels(Table& models, std::vector<std::string>& caveats) {
  if (models.Where({{"method", "full"}, {"polished", 0}}).empty()) return;
  Table finished(models.columns());
  for (const Cell& data : models.Distinct("data")) {
    for (const Cell& method : models.Distinct("method")) {
      const Table own = models.Where({{"data", data}, {"method", method}});
      const Table polished = own.Where({{"polished", 1}});
      finished.Append(polished.empty() ? own : polished);
    }
  }
  models = std::move(finished);
  caveats.emplace_back(
      "This run is of version 0.1, whose study of selectors had a fit of its own, so those are not "
      "the models of boltzlab fit.");
}

// A figure that is there marks the published test set, for which we may now know a better one.
void RenewPublishedFigures(Table& scores) {
  for (size_t r = 0; r < scores.size() && scores.Has("published"); ++r) {
    const std::optional<double> best = likelihood::SetNamed(scores.Text(r, "data")).published;
    if (best && scores.At(r, "published").is_number()) scores.At(r, "published") = *best;
  }
}

}  // namespace

Settings WithRetiredKeys(const std::string& profile) {
  std::vector<Setting> declared = DefaultSettings(profile).declared();
  std::ranges::copy(FactorsOfTheCap(), std::back_inserter(declared));
  for (const char* key : kIgnoredKeys)
    declared.push_back({key, Origin::kOurs, Whole(1, 100'000), {"1"}});
  return {std::move(declared), ParseProfile(profile)};
}

RunRecord Migrated(RunRecord record) {
  SettingValues usual = WithRetiredKeys(record.profile).values();
  const SettingValues current = WithoutRetiredKeys(record.settings, usual);
  // A variant departs from its run, and not from the profile.
  for (const SettingValues& values : {record.settings, current}) {
    for (const auto& [key, value] : values) usual[key] = value;
  }
  for (Variant& variant : record.variants) {
    variant.settings = WithoutRetiredKeys(variant.settings, usual);
  }
  record.settings = current;
  // A sweep that knew no doublings had a fixed number of targets, and so looked at them once.
  for (const std::string study : {"vbm", "vrbm"}) {
    if (!current.contains(study + ".replicates")) continue;
    for (const char* key : {".doublings", ".pilot"}) record.settings.try_emplace(study + key, "0");
  }
  return record;
}

RunRecord ReadMigratedRecord(const std::filesystem::path& folder) {
  RunRecord record = Migrated(ReadRunRecord(folder));
  if (!record.timing.kernels.empty()) return record;
  // The first runs kept only the seconds of each kernel.
  nlohmann::json json = nlohmann::json::parse(ReadFile(folder / "run.json"));
  for (nlohmann::json& use : json["timing"]["by_kernel"]) {
    if (!use.is_object() || !use["name"].is_string() || !use["seconds"].is_number()) continue;
    if (use["seconds"] > 0) record.timing.kernels.push_back({use["name"], "", use["seconds"]});
  }
  return record;
}

Table ReadMigratedClaims(const std::filesystem::path& folder) {
  const Table claims = ReadRunTable(folder, ClaimsSchema().name);
  return claims.Has("grade") ? claims : ClaimsTable(ClaimsOf(ReadRun(folder)));
}

void MigrateTables(FinishedRun& run) {
  AddLaterTables(run);
  for (auto& entry : run.results.tables) {
    Table& table = entry.second;
    const auto is = [&](const char* name) {
      return entry.first == name || entry.first == VariantTable(name);
    };
    if (is("vbm") || is("vrbm")) AddColumn("fits", [](size_t) { return Cell(); }, table);
    // Only the test rows were scored, so they stand in when the fits are judged.
    if (is("newsgroups"))
      AddColumn("loglik_train", [&](size_t r) { return table.At(r, "loglik_test"); }, table);
    if (is("newsgroups")) AddLearnersAndSamples(run.record, table);
    if (entry.first == "selection_data") KeepFinishedModels(table, run.caveats);
    if (is("likelihood")) RenewPublishedFigures(table);
  }
  run.results.timing = MigratedTiming(run.results.timing);
}

Table MigratedTiming(const Table& timing) {
  Table migrated = WithColumn(timing, "first_cpu_s", [&](size_t r) {
    return timing.At(r, timing.Number(r, "cached") != 0 ? "first_wall_s" : "cpu_s");
  });
  for (const char* column : {"added_bytes", "kernel_cpu_s"}) {
    AddColumn(column, [](size_t) { return 0; }, migrated);
  }
  return WithColumn(migrated, "main_kernel", [](size_t) { return Cell(); });
}

}  // namespace boltzlab
