#include "core/io/read.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/text.h"
#include "core/io/draft.h"
#include "core/io/formats.h"
#include "core/io/value.h"

namespace boltzlab {

LabelledTable ReadLabelled(Input input, const ReadOptions& options) {
  input = Unpacked(std::move(input));
  if (options.more_formats != nullptr) {
    if (std::optional<LabelledTable> table = options.more_formats(input, options)) {
      return *std::move(table);
    }
  }
  input = Decoded(std::move(input));
  const std::string head(input.Peek(16).substr(0, 16));
  const auto read = head.starts_with("\x93NUMPY")                ? ReadNpy
                    : Folded(head).starts_with("%%matrixmarket") ? ReadMatrixMarket
                                                                 : ReadTextTable;
  LabelledTable table = read(input, options);
  if (!options.sheet.empty()) {
    table.data.diagnostics.push_back(UnusedOption("sheet", "is ignored, as this is no workbook"));
  }
  return table;
}

bool HasThreshold(const ReadOptions& options) {
  return options.threshold || !options.thresholds.empty() ||
         std::ranges::any_of(options.expected, [](const Variable& variable) {
           return variable.coding && variable.coding->threshold;
         });
}

double AsTyped(float number) {
  if (number == std::floor(number)) return number;
  return ParseNumber(fmt::format("{}", number)).value_or(number);
}

DataTable ReadData(Input input, const ReadOptions& options) {
  return ReadLabelled(std::move(input), options).data;
}

}  // namespace boltzlab
