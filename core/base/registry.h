// Tables of methods. Each row is returned by a function in the method's own file, and a row of the
// table both declares and calls that function, so a new method needs no header and one line.
#ifndef BOLTZLAB_CORE_BASE_REGISTRY_H_
#define BOLTZLAB_CORE_BASE_REGISTRY_H_

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/check.h"

namespace boltzlab {

#define BOLTZLAB_ROW(Type, Function) \
  [] {                               \
    extern Type Function();          \
    return Function();               \
  }()

template <class Row>
std::vector<std::string> NamesIn(std::span<const Row> table) {
  std::vector<std::string> names;
  for (const Row& row : table) names.emplace_back(row.name);
  return names;
}

template <class Row>
const Row& RowNamed(std::span<const Row> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Row::name);
  Require(found != table.end(), "there is no method '{}'", name);
  return *found;
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BASE_REGISTRY_H_
