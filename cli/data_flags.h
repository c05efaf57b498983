// What the commands on a person's own data share: how a table or a model is read, and on how many
// threads.
#ifndef BOLTZLAB_CLI_DATA_FLAGS_H_
#define BOLTZLAB_CLI_DATA_FLAGS_H_

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cli/command.h"
#include "core/io/model_file.h"
#include "core/io/read.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

// The default of a whole-number flag whose absence matters. For other numbers that is NaN.
inline constexpr uint64_t kNotGiven = UINT64_MAX;

class DataFlags {
 public:
  // Adds the flags, which point into this object, to the command.
  void AddTo(Command& command);
  ReadOptions ToOptions() const;

 private:
  std::vector<std::string> columns_;
  std::vector<std::string> drop_;
  std::vector<std::string> thresholds_;
  std::vector<std::string> missing_labels_;
  std::string missing_ = "use";
  std::string header_ = "auto";
  uint64_t skip_ = 0;
  bool transpose_ = false;
};

// Gives the command --threads, and makes it run `body` within that limit.
void RunOnThreads(Command& command, std::function<void(const Kernels&)> body);

void NoticeAll(std::span<const std::string> messages);

// Each prints the notices of what it read.
DataTable LoadData(const std::string& path, const ReadOptions& options);
NamedModel LoadModel(const std::string& path);

// The same variables, for a file that holds their bits rather than their labels.
std::vector<Variable> AsBits(std::vector<Variable> variables);

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_DATA_FLAGS_H_
