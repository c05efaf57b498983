// The files that one command writes. A path that cannot be written is refused before the work, and
// old files are replaced only once all the new ones are whole.
#ifndef BOLTZLAB_CLI_OUTPUT_FILES_H_
#define BOLTZLAB_CLI_OUTPUT_FILES_H_

#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/file.h"

namespace boltzlab {

// Empty paths are those not asked for, and "-" is standard output.
void CheckOutputs(const std::vector<std::string>& paths, const std::vector<std::string>& inputs);

class OutputFiles {
 public:
  void Add(const std::string& path, std::string_view content);
  void Commit();
  // From now on, what would replace a file is written beside it, with a notice.
  void SpareEarlierFiles() { spares_ = true; }

 private:
  std::list<StagedFile> staged_;
  bool spares_ = false;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_OUTPUT_FILES_H_
