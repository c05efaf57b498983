#include "cli/analysis_flags.h"

#include "cli/console.h"
#include "core/io/communities.h"

namespace boltzlab {

Flag CommunitiesFlag(std::string& path) {
  return {"--communities", &path,
          "A file with a line NAME,COMMUNITY for each variable; it adds the bridge indices"};
}

Communities LoadCommunities(const std::string& path, std::span<const Variable> variables) {
  if (path.empty()) return {};
  Diagnostics diagnostics;
  Communities communities = ReadCommunities(Input::FromFile(path), variables, diagnostics);
  NoticeAll(diagnostics);
  return communities;
}

void AddRefitFlags(Command& command, SharedFitFlags& flags) {
  AddFitFlags(command, flags);
  for (const char* name : {"--bootstrap", "--hidden", "--layers", "--tune", "--budget"})
    std::erase_if(command.flags, [&](const Flag& flag) { return flag.name == name; });
}

}  // namespace boltzlab
