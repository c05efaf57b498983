// The work on a table's rows that every query shares. Rows that lack the same cells share their
// plans, and equal rows share their answer.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_ROWS_H_
#define BOLTZLAB_CORE_INFER_QUERIES_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "core/data/data_table.h"
#include "core/infer/conditioned_model.h"

namespace boltzlab {

// Sets of rows that have the same known cells with the same values.
class RowGroups {
 public:
  // Of the given `rows`. Groups that lack the same cells follow each other. Without `sort`, only
  // rows that already follow each other are grouped, which is for answers that cost less than
  // sorting.
  RowGroups(const Observations& data, std::vector<size_t> rows, bool sort = true);
  explicit RowGroups(const Observations& data, bool sort = true);

  size_t size() const { return starts_.size() - 1; }
  // Rising.
  std::span<const size_t> operator[](size_t group) const {
    return std::span(rows_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
  }

 private:
  std::vector<size_t> rows_;
  std::vector<size_t> starts_;
};

// The row's missing cells, and the hidden units.
Units UnknownIn(const CompiledModel& model, const Observations& data, size_t row);

struct RowVerdict {
  bool exact = true;
  bool converged = true;
};

struct RowQuery {
  std::string_view stage;
  // Its `passes` are those of one row. Unless it has known rows, those of the table serve.
  InferOptions options;
  std::span<const uint32_t> targets;  // As in ConditionedModel.
  // Called from any thread, with the number of a group and the model given its cells.
  std::function<RowVerdict(size_t group, ConditionedModel& given)> answer;
};

EstimatedRows AnswerRows(const Context& context, const CompiledModel& model,
                         const Observations& data, const RowGroups& groups, RowQuery query);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_ROWS_H_
