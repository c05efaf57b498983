#include "experiments/run/check.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/check.h"
#include "core/base/text.h"
#include "experiments/claims/ledger.h"
#include "experiments/run/findings.h"
#include "experiments/run/job.h"
#include "experiments/run/read_table.h"

namespace boltzlab {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> Obstacles(const RunRecord& run, const RunRecord& reference,
                                   bool statistical) {
  std::vector<std::string> obstacles = InputDifferences(run, reference);
  // Two profiles differ in dozens of settings.
  if (!obstacles.empty() && run.profile != reference.profile) {
    obstacles = {fmt::format("the profile is {}, not {}", run.profile, reference.profile)};
  }
  if (run.shard_count > 0 || reference.shard_count > 0)
    obstacles.emplace_back("one is a shard; merge first");
  if (!reference.failures.empty()) obstacles.emplace_back("the reference has failed tasks");
  if (!statistical && run.seed != reference.seed) {
    obstacles.push_back(
        fmt::format("the seed is {}, not {}, which needs --statistical", run.seed, reference.seed));
  }
  if (!statistical && run.kernel_family != reference.kernel_family) {
    obstacles.push_back(fmt::format("the kernels are {}, not {}, which needs --statistical",
                                    run.kernel_family, reference.kernel_family));
  }
  return obstacles;
}

// The rows of `claims` that `others` has too.
Table SharedClaims(const Table& claims, const Table& others) {
  Table shared(claims.columns());
  for (const Cell& id : others.Distinct("id")) shared.Append(claims.Where({{"id", id}}));
  return shared;
}

void FlagChangedVerdicts(const Table& run, const Table& reference, TableCheck& check,
                         bool few_replicates) {
  for (size_t r = 0; r < reference.size() && run.Has("id") && run.Has("verdict"); ++r) {
    const Table found = run.Where({{"id", reference.At(r, "id")}});
    if (found.empty()) continue;
    ++check.comparisons;
    const std::string now = found.Text(0, "verdict");
    const std::string before = reference.Text(r, "verdict");
    if (now == before) continue;
    const auto either = [&](Verdict verdict) {
      return now == NameOf(verdict) || before == NameOf(verdict);
    };
    const bool by_chance =
        few_replicates && found.At(0, "our_value") != reference.At(r, "our_value");
    const bool serious =
        either(Verdict::kNotTested) ||
        (either(Verdict::kReproduced) && either(Verdict::kNotReproduced) && !by_chance);
    (serious ? check.failures : check.notes)
        .push_back(fmt::format("row (id={}): the verdict is '{}', reference '{}'",
                               reference.Text(r, "id"), now, before));
  }
}

TableCheck CheckTable(const TableSchema& schema, const fs::path& run, const Table& theirs,
                      const CheckOptions& options, bool smoke = false) {
  const bool claims = schema.name == ClaimsSchema().name;
  try {
    Table ours = ReadRunTable(run, schema.name);
    if (claims) ours = SharedClaims(ours, theirs);  // The run may have more studies.
    if (!options.statistical) return CheckExactly(schema, ours, theirs);
    TableCheck check = CheckStatistically(schema, ours, theirs, options.false_alarm);
    if (claims) FlagChangedVerdicts(ours, theirs, check, smoke);
    return check;
  } catch (const InputError& error) {
    return {.table = schema.name,
            .failures = {fmt::format("the table is missing or damaged: {}", error.what())}};
  }
}

}  // namespace

std::vector<TableCheck> CheckRun(const fs::path& run, const fs::path& reference,
                                 const CheckOptions& options) {
  const RunRecord ours = ReadRunRecord(run);
  RunRecord theirs = ReadRunRecord(reference);
  for (const std::string& name : options.only) {
    if (std::ranges::count(theirs.experiments, name) == 0) {
      throw InputError("--only names '{}', and the reference has {}", name,
                       Join(theirs.experiments, ", "));
    }
  }
  if (!options.only.empty()) theirs.experiments = options.only;
  if (const auto obstacles = Obstacles(ours, theirs, options.statistical); !obstacles.empty()) {
    throw InputError("{} cannot be compared with {}: {}", run.string(), reference.string(),
                     Join(obstacles, "; "));
  }

  std::vector<TableSchema> schemas = SchemasOf(theirs);
  std::erase_if(schemas, [&](const TableSchema& schema) {
    return std::ranges::count(theirs.tables, schema.name) == 0;
  });
  CheckOptions each = options;
  each.false_alarm /= static_cast<double>(schemas.size());
  std::vector<TableCheck> checks;
  for (const TableSchema& schema : schemas) {
    checks.push_back(CheckTable(schema, run, ReadRunTable(reference, schema.name), each));
  }
  Table claims = ReadRunTable(reference, ClaimsSchema().name);
  if (!options.only.empty()) {
    claims = SharedClaims(claims, ClaimsTable(ClaimsOf({theirs, ReadRun(reference).results})));
  }
  checks.push_back(CheckTable(ClaimsSchema(), run, claims, each, theirs.profile == "smoke"));
  return checks;
}

}  // namespace boltzlab
