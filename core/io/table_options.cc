#include "core/io/table_options.h"

#include <cmath>
#include <optional>

#include "core/base/text.h"
#include "core/io/refusal.h"

namespace boltzlab {

std::vector<Option> Declare(TableOptions& options) {
  return {
      {"columns", &options.columns,
       "Use only these: names, positions, ranges or patterns, as in age,3-8,q1:q9,check_*"},
      {"drop", &options.drop, "Leave these columns out"},
      {"threshold", &options.threshold,
       "T: numbers from T up are 1, and others 0. NAME=T: in one column"},
      {"na", &options.na,
       "LIST: more values that mean missing, as in 8,9. NAME=LIST: in one column"},
      {"missing",
       &options.missing,
       "Use the known cells of incomplete rows, or drop the rows",
       {},
       {"use", "drop"}},
      {"header", &options.header, "Whether the first row holds names", {}, {"auto", "yes", "no"}},
      {"skip", &options.skip, "Pass over this many lines first"},
      {"transpose", &options.transpose, "Each row of the file is a variable"},
      {"one", &options.one,
       "LABEL: a label that stands for 1; repeat it for several. NAME=LABEL: in one column"},
      {"zero", &options.zero, "The same for 0"},
      {"blank",
       &options.blank,
       "What an empty cell is; auto takes it as missing, but stops at a tick list",
       {},
       {"auto", "missing", "0"}},
      {"header-rows", &options.header_rows,
       "How many rows the header has; the first gives the names"},
      {"sheet", &options.sheet, "The sheet of a workbook: its name or position"},
      {"encoding", &options.encoding,
       "The encoding of text that is not UTF-8, such as windows-1252"}};
}

std::vector<Option> DeclareWeights(TableOptions& options) {
  return {{"weights", &options.weights, "The column that holds a weight or a count for each row"},
          {"cluster", &options.cluster,
           "The column that says which rows belong together, such as those of one person"}};
}

ReadOptions Parsed(TableOptions options) {
  CheckValues(Declare(options));
  ReadOptions parsed{.columns = options.columns,
                     .drop = options.drop,
                     .transpose = options.transpose,
                     .skip = options.skip,
                     .missing_labels = options.na,
                     .drop_incomplete = options.missing == "drop",
                     .one = options.one,
                     .zero = options.zero,
                     .blank_is_zero = options.blank == "0",
                     .blank_is_missing = options.blank == "missing",
                     .header_rows = options.header_rows,
                     .sheet = options.sheet,
                     .encoding = options.encoding,
                     .weights = options.weights,
                     .cluster = options.cluster,
                     .label_columns = options.label_columns};
  if (options.header != "auto") parsed.header = options.header == "yes";
  if (parsed.header && parsed.header_rows && *parsed.header != (*parsed.header_rows > 0)) {
    RefuseReadOption("header-rows", fmt::format("is {}, but the header is '{}'",
                                                *parsed.header_rows, options.header));
  }
  for (const std::string& text : options.threshold) {
    const size_t equals = text.rfind('=');
    const bool named = equals != std::string::npos;
    const std::optional<double> number = ParseNumber(named ? text.substr(equals + 1) : text);
    if (!number || !std::isfinite(*number)) {
      RefuseReadOption("threshold", fmt::format("takes a number or NAME=number, not '{}'", text));
    }
    if (named) {
      parsed.thresholds[text.substr(0, equals)] = *number;
    } else {
      parsed.threshold = number;
    }
  }
  return parsed;
}

}  // namespace boltzlab
