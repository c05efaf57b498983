#include "core/io/read.h"

#include <algorithm>

#include "core/base/check.h"
#include "core/io/formats.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

DataTable ReadAnyFormat(Input& input, const ReadOptions& options) {
  const std::string head(input.Peek(16).substr(0, 16));
  if (head.starts_with("\x93NUMPY")) return ReadNpy(input, options);
  if (Folded(head).starts_with("%%matrixmarket")) return ReadMatrixMarket(input, options);
  return ReadTextTable(input, options);
}

// One notice for each coding in use.
void DescribeCodings(DataTable& data) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  std::map<std::string, size_t> group_of;
  for (const Variable& variable : data.variables) {
    const auto [zero, one, threshold] = variable.coding.value_or(Coding());
    const std::string rule = threshold ? fmt::format("below {0} is 0, {0} or more is 1", *threshold)
                                       : fmt::format("{} is 0, {} is 1", Quote(zero), Quote(one));
    const auto [entry, is_new] = group_of.try_emplace(rule, groups.size());
    if (is_new) groups.emplace_back(rule, std::vector<std::string>());
    groups[entry->second].second.push_back(variable.name);
  }
  for (const auto& [rule, names] : groups) {
    data.diagnostics.push_back(
        Note("coding", fmt::format("coding: {} in {}", rule,
                                   groups.size() == 1 ? "every column" : QuoteSome(names))));
  }
}

void HandleMissing(const std::string& source, bool drop_incomplete, DataTable& data) {
  if (data.cells.complete()) return;
  size_t cells = 0;
  size_t rows = 0;
  for (size_t r = 0; r < data.cells.rows(); ++r) {
    cells += data.cells.MissingIn(r);
    rows += data.cells.MissingIn(r) > 0 ? 1 : 0;
  }
  data.diagnostics.push_back(Note(
      "missing-cells", fmt::format("{} in {}; {}", Count(cells, "missing cell"), Count(rows, "row"),
                                   drop_incomplete ? "those rows are dropped"
                                                   : "the other cells of those rows are used")));
  if (!drop_incomplete) return;
  if (rows == data.cells.rows()) {
    throw InputError(
        Diagnostic{.code = "no-complete-row",
                   .place = source,
                   .message = "every row has a missing cell, so dropping those leaves none",
                   .remedies = {{"missing", "use", "to keep their known cells"}}});
  }
  data.cells = data.cells.CompleteRows();
}

}  // namespace

DataTable ReadData(Input input, const ReadOptions& options) {
  input = Decoded(std::move(input));
  DataTable data = ReadAnyFormat(input, options);
  DescribeCodings(data);
  HandleMissing(input.name(), options.drop_incomplete, data);
  return data;
}

}  // namespace boltzlab
