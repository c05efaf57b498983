#include "core/infer/queries/rows.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/check.h"
#include "core/infer/budget.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

bool LackTheSameCells(const Observations& data, size_t a, size_t b) {
  return data.complete() ||
         std::ranges::equal(data.missing.view().row(a), data.missing.view().row(b));
}

}  // namespace

RowGroups::RowGroups(const Observations& data, std::vector<size_t> rows, bool sort)
    : rows_(std::move(rows)) {
  const auto before = [&](size_t a, size_t b) {
    const BitRows cells = (LackTheSameCells(data, a, b) ? data.values : data.missing).view();
    return std::ranges::lexicographical_compare(cells.row(a), cells.row(b));
  };
  if (sort) std::ranges::stable_sort(rows_, before);
  for (size_t k = 0; k < rows_.size(); ++k) {
    if (k == 0 || before(rows_[k - 1], rows_[k]) || before(rows_[k], rows_[k - 1])) {
      starts_.push_back(k);
    }
  }
  starts_.push_back(rows_.size());
}

RowGroups::RowGroups(const Observations& data, bool sort)
    : RowGroups(data, Indices(data.rows()), sort) {}

Units UnknownIn(const CompiledModel& model, const Observations& data, size_t row) {
  Units units;
  if (!data.complete()) {
    ForEachOne(data.missing.view().row(row), [&](size_t unit) { units.push_back(unit); });
  }
  for (size_t unit = model.visible(); unit < model.units(); ++unit) units.push_back(unit);
  return units;
}

EstimatedRows AnswerRows(const Context& context, const CompiledModel& model,
                         const Observations& data, const RowGroups& groups, RowQuery query) {
  constexpr size_t kKnownRows = 256;
  Require(data.columns() == model.visible(), "rows of {} cells for {} visible units",
          data.columns(), model.visible());
  InferOptions& options = query.options;
  const BitMatrix known_rows =
      SpacedRows(options.known_rows != nullptr ? *options.known_rows : data.values, kKnownRows);
  options.known_rows = &known_rows;
  options.rows = static_cast<double>(groups.size());
  if (model.HasHiddenEdges()) {
    options.passes = std::max(options.passes, std::min(options.rows, kMostRowPasses));
  }
  const size_t per_job = std::clamp<size_t>(groups.size() / 256, 1, 1024);
  // Hard rows lie together, so the pace tells the time left only if the jobs are taken evenly from
  // all over the table. Multiples of the golden ratio put them in such an order.
  std::vector<uint32_t> jobs = Indices<uint32_t>(DivideUp(groups.size(), per_job));
  std::ranges::sort(jobs, {}, [](uint32_t job) { return job * 0x9e3779b9U; });
  std::vector<RowVerdict> verdicts(groups.size());
  Stage stage(context, query.stage, options.rows);
  context.ForEach(jobs.size(), [&](size_t turn) {
    const size_t job = jobs[turn];
    std::optional<ConditionedModel> given;
    for (size_t g = job * per_job; g < std::min(groups.size(), (job + 1) * per_job); ++g) {
      const size_t r = groups[g][0];
      if (!given || !LackTheSameCells(data, r, groups[g - 1][0])) {
        given.emplace(model, UnknownIn(model, data, r), options, query.targets);
      }
      given->Condition(data.values.view().row(r));
      verdicts[g] = query.answer(g, *given);
      stage.Advance();
    }
  });
  EstimatedRows result;
  for (size_t g = 0; g < groups.size(); ++g) {
    if (!verdicts[g].exact) result.estimated_rows += groups[g].size();
    if (verdicts[g].converged) continue;
    result.unconverged_rows.insert(result.unconverged_rows.end(), groups[g].begin(),
                                   groups[g].end());
  }
  std::ranges::sort(result.unconverged_rows);
  return result;
}

}  // namespace boltzlab
