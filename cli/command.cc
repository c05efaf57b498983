#include "cli/command.h"

#include "core/base/text.h"

namespace boltzlab {

std::vector<std::string> SplitNames(const std::vector<std::string>& lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    for (const std::string& name : Split(list, ',')) names.emplace_back(Trim(name));
  }
  return names;
}

}  // namespace boltzlab
