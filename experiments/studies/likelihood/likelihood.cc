#include "experiments/studies/likelihood/likelihood.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>

#include "experiments/datasets/catalog.h"
#include "experiments/studies/likelihood/tasks.h"

namespace boltzlab::likelihood {
namespace {

constexpr std::array<const char*, 2> kSubfolders = {"benchmarks", "mnist"};

TableSchema AbsentSchema() {
  return {.name = "likelihood_absent",
          .columns = {"data", "reason"},
          .keys = {"data"},
          .constants = {"reason"}};
}

Table Given(TaskContext /*context*/, const Table& table) { return table; }

// Rows of a few kinds, in which every other column also tends to copy the one before.
BitMatrix GeneratedRows(TaskContext context, const size_t& count) {
  BitMatrix rows(count, 12);
  for (size_t r = 0; r < count; ++r) {
    const size_t kind = context.rng.Below(3);
    for (size_t c = 0; c < rows.columns(); ++c) {
      const bool copied = c % 2 == 1 && context.rng.Uniform() < 0.5;
      const bool own = context.rng.Uniform() < (c / 4 == kind ? 0.8 : 0.1);
      rows.Set(r, c, copied ? rows.Get(r, c - 1) : own);
    }
  }
  return rows;
}

BitMatrix JoinedRows(TaskContext /*context*/, const size_t& columns, const BitMatrix& training,
                     const BitMatrix& validation) {
  BitMatrix rows(0, columns);
  rows.Append(training.view());
  rows.Append(validation.view());
  return rows;
}

void PlanSet(const std::string& name, const Task<BitMatrix>& training, const Task<BitMatrix>& test,
             double budget, Plan& plan, std::vector<Task<Table>>& rows) {
  const std::string unit = "likelihood/" + name;
  const auto tuned = plan.Add({unit + "/tune", unit, budget}, TuneOnRows, budget, training);
  for (const char* family : kFamilies) {
    rows.push_back(plan.Add({fmt::format("{}/score/{}", unit, family), unit, budget / 20},
                            ScoreFamily, {name, family}, tuned, test));
  }
}

// Returns why not, if the set cannot be used.
std::string PlanFound(const std::string& name, const Settings& settings, DataCatalog& catalog,
                      Plan& plan, std::vector<Task<Table>>& rows) {
  const auto find = [&](const char* part) -> std::optional<Dataset> {
    for (const char* subfolder : kSubfolders) {
      for (const char* ending : {"", ".gz"}) {
        if (auto set = catalog.Find(name, subfolder, name + "." + part + ".data" + ending))
          return set;
      }
    }
    return std::nullopt;
  };
  const std::optional<Dataset> training = find("train");
  if (!training) return "not found";
  const std::optional<Dataset> test = find("test");
  if (!test) return "no test file";
  const std::optional<Dataset> validation = find("valid");
  if (test->columns != training->columns ||
      validation.value_or(*test).columns != training->columns) {
    return "its files differ in their columns";
  }
  if (training->rows < TuningOptions().fewest_rows) return "too few rows";
  const std::string unit = "likelihood/" + name;
  const Task<BitMatrix> joined =
      validation ? plan.Add({unit + "/rows", unit}, JoinedRows, training->columns, training->matrix,
                            validation->matrix)
                 : training->matrix;
  PlanSet(name, joined, test->matrix,
          settings.Number("likelihood.effort") * UsualBudget(training->rows, training->columns),
          plan, rows);
  return "";
}

void PlanTasks(const Settings& settings, DataCatalog& catalog, Plan& plan) {
  std::vector<Task<Table>> rows = {
      plan.Add({"likelihood/columns"}, Given, Table(ScoreSchema().columns))};
  Table absent(AbsentSchema().columns);
  if (settings.Text("likelihood.sets") == "generated") {
    constexpr size_t kRows = 1000;
    const auto part = [&](const std::string& name) {
      return plan.Add({"likelihood/generated/" + name, "likelihood/generated"}, GeneratedRows,
                      kRows);
    };
    PlanSet("generated", part("training"), part("test"),
            settings.Number("likelihood.effort") * UsualBudget(kRows, 12), plan, rows);
  } else {
    std::vector<std::string> names;
    for (const KnownSet& set : KnownSets()) names.emplace_back(set.name);
    for (const std::string& file : catalog.FileNames(kSubfolders[0])) {
      for (const std::string_view ending : {".train.data", ".train.data.gz"}) {
        if (!file.ends_with(ending)) continue;
        const std::string name = file.substr(0, file.size() - ending.size());
        if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
      }
    }
    for (const std::string& name : names) {
      const std::string why_not = PlanFound(name, settings, catalog, plan, rows);
      if (!why_not.empty()) absent.Add({name, why_not});
    }
  }
  plan.Output("likelihood", "likelihood", rows);
  plan.Output("likelihood", "likelihood_absent", {plan.Add({"likelihood/absent"}, Given, absent)});
}

}  // namespace

Study MakeStudy() {
  return {.name = "likelihood",
          .settings = {{"likelihood.sets",
                        Origin::kOurs,
                        OneOf({"found", "generated"}),
                        {"found", "generated"},
                        "every NAME.train.data in the data folder, or one small generated set"},
                       {"likelihood.effort",
                        Origin::kOurs,
                        Real(1e-3, 100),
                        {"1", "0.03"},
                        "multiplies the default budget of fit --tune, and the time to score"}},
          .tables = {ScoreSchema(), AbsentSchema()},
          .plan = PlanTasks,
          .headline = Headline,
          .section = ReportSection,
          .least_profile = Profile::kDeep};
}

}  // namespace boltzlab::likelihood
