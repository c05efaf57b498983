// The one call through which Python and R reach the services. It is not installed: a binding is
// built with the library, from the same sources. A binding only turns its language's values into an
// AnyValue and back, so it needs no change for a new option, operation or result.
#ifndef BOLTZLAB_API_CALL_H_
#define BOLTZLAB_API_CALL_H_

#include <cstddef>
#include <functional>
#include <map>
#include <string>

#include "core/io/any_value.h"

namespace boltzlab::binding {

// A column's numbers in the caller's memory. They go into an Opaque.
struct Cells {
  std::variant<const double*, const int32_t*, const uint8_t*> first;
  size_t size = 0;
  ptrdiff_t stride = 1;
};

// How a message writes an argument in the caller's language. Each {} stands for a part.
struct Language {
  const char* name;
  const char* assignment;
  const char* list;
  const char* by_column;
  const char* placeholder;  // For what the person must choose, such as a LABEL.
  const char* yes;
  const char* no;
  char quote;
  std::map<std::string, std::string> renamed;  // Options whose argument has another name.
};

// Runs the operation of that name in api/services. Any of these `inputs` may be absent:
//   options      by their names, with _ for -
//   model        the `handle` of one, or the text of its file
//   energy       in place of a model: its `variables`, the fields `h` unless it is a QUBO, the
//                `values` of J or Q at the positions `a` and `b`, and an `offset`
//   data         the `data` of an earlier call, or a table: its `rows` and `columns`. A column has
//   a
//                `name` and `cells`, and may have `codes` with their `labels`, `categorical`, the
//                `order` of its labels, and ranges of missing values from `lows` to `highs`
//   read_only    whether to stop after reading, with the `data`, its `variables` and its `rows`
//   validation   a table
//   graph        the names `a` and `b` at the ends of each edge
//   communities  one for each variable
//   keeper       that of the answer to `read_only`. If the call is interrupted, a fit leaves its
//                best model so far there, and the operation "kept" then gives the answer
//   no_json      whether to leave the text of its file out of a model
//   pages        those of an earlier call
//   file         a path, in the bytes of the system
// It answers with the result's values, its `diagnostics`, and where it has them its `models`, the
// `bits` that were drawn, its `pages` and the `texts` of the option `parts`. If it fails, the
// answer has that diagnostic as `failure`. The operation "declarations" describes all the others.
//
// The work has a thread of its own. The caller's thread calls `watch` twenty times a second, with a
// line on the progress if there is any. If that throws, the work is stopped first.
[[gnu::visibility("default")]] AnyRecord Call(const std::string& name, const AnyRecord& inputs,
                                              const Language& language,
                                              const std::function<void(const std::string&)>& watch);

// Whether it holds counts, or 0 and 1 for no and yes.
inline bool IsWhole(const ResultColumn& column) {
  const std::string& name = column.name;
  return name == "resample" || name == "rows" || name == "significant" || name == "sum" ||
         name == "step" || name == "exact" || name == "converged";
}

}  // namespace boltzlab::binding

#endif  // BOLTZLAB_API_CALL_H_
