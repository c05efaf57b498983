#include "experiments/harness/run_record.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/check.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "experiments/harness/plan.h"

namespace boltzlab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildInfo, version, commit, dirty, code_digest, compiler,
                                   libraries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DataRecord, label, digest, rows, columns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variant, name, listed, studies, settings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskFailure, task, cause)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NamedSeconds, name, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelUse, name, unit, cpu_s, calls, work, peak_rate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SpeedUp, cores, graph)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TimingSummary, wall_s, cpu_s, busy_s, kernels,
                                                idle_share, store_s, peak_bytes, computed, cached,
                                                critical_path, predicted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunRecord, profile, seed, experiments, data, build, cpu,
                                   kernel_target, kernel_family, scheduler, threads, shard_index,
                                   shard_count, tables, failures, timing)

namespace {

constexpr std::string_view kFormat = "boltzlab-run";
constexpr int kVersion = 1;

}  // namespace

std::string DataRecord::Describe() const {
  return fmt::format("{} ({})", label, digest.substr(0, 12));
}

std::string Variant::Assignments() const {
  std::vector<std::string> assignments;
  for (const auto& [key, value] : settings) assignments.push_back(fmt::format("{}={}", key, value));
  return Join(assignments, " ");
}

std::string ToJson(const RunRecord& record) {
  nlohmann::json json = record;
  json["format"] = kFormat;
  json["version"] = kVersion;
  json["variants"] = record.variants;
  json["rows"] = record.rows;
  json["settings"] = nlohmann::json::object();
  for (const auto& [key, text] : record.settings) {
    json["settings"][key] =
        nlohmann::json::accept(text) ? nlohmann::json::parse(text) : nlohmann::json(text);
  }
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

RunRecord ReadRunRecord(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / "run.json";
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    throw InputError("{} is not a finished run: it has no run.json", folder.string());
  }
  try {
    const nlohmann::json json = nlohmann::json::parse(ReadFile(file));
    if (json.at("format") != kFormat) throw InputError("{} is not boltzlab's", file.string());
    if (json.at("version").get<int>() > kVersion) {
      throw InputError("{} has format version {}, and this release reads up to {}", file.string(),
                       json.at("version").dump(), kVersion);
    }
    auto record = json.get<RunRecord>();
    record.variants = json.value("variants", std::vector<Variant>());
    record.rows = json.value("rows", record.rows);
    for (const auto& [key, value] : json.at("settings").items()) {
      record.settings[key] = value.is_string() ? value.get<std::string>() : value.dump();
    }
    return record;
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{} is damaged: {}", file.string(), error.what());
  }
}

std::vector<std::string> InputDifferences(const RunRecord& a, const RunRecord& b) {
  std::vector<std::string> differences;
  for (const auto& [key, value] : b.settings) {
    if (std::ranges::count(b.experiments, key.substr(0, key.find('.'))) == 0) continue;
    const auto found = a.settings.find(key);
    const std::string other = found == a.settings.end() ? "not set" : found->second;
    if (other != value) differences.push_back(fmt::format("{} is {}, not {}", key, other, value));
  }
  for (const Variant& variant : b.variants) {
    if (std::ranges::count(b.experiments, kVariantsStudy) > 0 &&
        std::ranges::count(a.variants, variant) == 0) {
      differences.push_back("it lacks the variant " + variant.Assignments());
      break;
    }
  }
  for (const auto& [name, data] : b.data) {
    if (const auto found = a.data.find(name); found != a.data.end() && found->second != data) {
      differences.push_back(fmt::format("the data {} is {}, not {}", name, found->second.Describe(),
                                        data.Describe()));
    }
  }
  return differences;
}

}  // namespace boltzlab
