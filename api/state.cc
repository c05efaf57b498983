#include "state.h"

#include <fmt/format.h>

#include <algorithm>

namespace boltzlab {

std::vector<std::string> Notices(const Diagnostics& diagnostics) {
  std::vector<std::string> notices;
  for (const Diagnostic& diagnostic : diagnostics) notices.push_back(ToText(diagnostic));
  return notices;
}

std::vector<Data::Diagnostic> Published(const Diagnostics& diagnostics) {
  std::vector<Data::Diagnostic> published;
  for (const Diagnostic& diagnostic : diagnostics) {
    published.push_back({diagnostic.code,
                         diagnostic.severity != Severity::kNote,
                         diagnostic.place,
                         {},
                         ToText(diagnostic)});
    std::vector<std::string>& options = published.back().options;
    for (const Remedy& remedy : diagnostic.remedies) {
      if (std::ranges::count(options, remedy.option) == 0) options.push_back(remedy.option);
    }
  }
  return published;
}

ReadOptions ReadOptionsOf(const Data::Options& options) {
  TableOptions table{.columns = options.columns,
                     .drop = options.drop,
                     .threshold = options.thresholds,
                     .na = options.na,
                     .skip = options.skip,
                     .transpose = options.transpose};
  if (options.threshold) table.threshold.push_back(fmt::format("{}", *options.threshold));
  table.missing = options.missing.value_or(table.missing);
  table.header = options.header.value_or(table.header);
  return Parsed(table);
}

}  // namespace boltzlab
