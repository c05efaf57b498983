// The warning that the queries about rows share.
#ifndef BOLTZLAB_CORE_WORKFLOW_UNCONVERGED_H_
#define BOLTZLAB_CORE_WORKFLOW_UNCONVERGED_H_

#include <fmt/format.h>

#include <cstddef>
#include <span>
#include <string_view>

#include "core/base/diagnostic.h"

namespace boltzlab {

// `rows` rise from 0, and are at least one.
inline Diagnostic UnconvergedRows(std::span<const size_t> rows, std::string_view consequence) {
  const std::string others = rows.size() > 1 ? fmt::format(" and {} more", rows.size() - 1) : "";
  return Warning(
      "not-converged",
      fmt::format("not converged: annealing did not pass its checks in row {}{}, where {}",
                  rows[0] + 1, others, consequence));
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_UNCONVERGED_H_
