#include "cli/command.h"

#include "core/base/text.h"

namespace boltzlab {

void AddFlags(Command& command, const std::vector<Option>& options) {
  for (const Option& option : options) {
    const std::string usual =
        std::holds_alternative<bool*>(option.target) ? "" : ValueText(option.target);
    command.flags.push_back({"--" + option.name, option.target,
                             option.help + (usual.empty() ? "" : " (default: " + usual + ")"),
                             option.choices});
  }
}

std::vector<std::string> SplitNames(const std::vector<std::string>& lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    for (const std::string& name : Split(list, ',')) names.emplace_back(Trim(name));
  }
  return names;
}

}  // namespace boltzlab
