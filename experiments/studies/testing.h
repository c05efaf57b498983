// Runs one study and edits its tables, for tests only.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_TESTING_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_TESTING_H_

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "core/base/file.h"
#include "core/base/testing.h"
#include "experiments/claims/judge.h"
#include "experiments/datasets/catalog.h"
#include "experiments/harness/executor.h"
#include "experiments/studies/study.h"

namespace boltzlab {

// Each of `assignments` is "KEY=VALUE" without the study's name. With no `data` folder the
// corpus is synthetic.
inline Results RunStudy(const Study& study, Profile profile,
                        const std::vector<std::string>& assignments = {},
                        const std::filesystem::path& data = {}) {
  Settings settings(study.settings, profile);
  for (const std::string& assignment : assignments) settings.Assign(study.name + "." + assignment);
  Plan plan(7, "test");
  DataCatalog catalog(DataOptions{.folders = {data}, .offline = true}, plan);
  study.plan(settings, catalog, plan);
  const ScratchFolder folder;
  MakeFolder(folder / "store");
  Execution execution = Execute(plan.graph(), Store(folder.path()), {.threads = 2});
  for (const TaskOutcome& outcome : execution.outcomes) EXPECT_EQ(outcome.error, "");
  return {settings, std::move(execution.tables)};
}

// One row of a table that is being edited.
struct RowView {
  const Table& table;
  size_t index;

  double operator[](std::string_view column) const { return table.Number(index, column); }
  bool Is(std::string_view column, const Cell& value) const {
    return table.At(index, column) == value;
  }
};

// `results`, with one column of one table replaced.
inline Results Edited(Results results, const std::string& name, std::string_view column,
                      const std::function<Cell(RowView)>& value) {
  Table& table = results.tables.at(name);
  for (size_t r = 0; r < table.size(); ++r) table.At(r, column) = value({table, r});
  return results;
}

inline Judgement Judged(const std::vector<Claim>& claims, const std::string& id) {
  return Judge(claims.at(std::ranges::find(claims, id, &Claim::id) - claims.begin()));
}

inline std::string VerdictOf(const std::vector<Claim>& claims, const std::string& id) {
  return std::string(NameOf(Judged(claims, id).verdict()));
}

inline std::string GradeOf(const std::vector<Claim>& claims, const std::string& id) {
  return std::string(NameOf(Judged(claims, id).grade));
}

inline std::vector<Figure> FiguresIn(const Section& section) {
  std::vector<Figure> figures;
  for (const Block& block : section.blocks) {
    if (const auto* figure = std::get_if<Figure>(&block)) figures.push_back(*figure);
  }
  return figures;
}

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_TESTING_H_
