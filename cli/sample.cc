#include <array>
#include <memory>
#include <utility>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/data_flags.h"
#include "core/base/check.h"
#include "core/base/text.h"
#include "core/infer/sampling.h"
#include "core/io/records.h"

namespace boltzlab {
namespace {

struct SampleFlags {
  std::string model;
  uint64_t count = 0;
  uint64_t seed = 0;
  bool labels = false;
};

void PrintSamples(const SampleFlags& flags, const Kernels& kernels) {
  if (flags.count > Limits().rows) {
    throw InputError("-n is {}, and the limit is {}", flags.count, Limits().rows);
  }
  const NamedModel model = LoadModel(flags.model);
  std::vector<std::string> names;
  std::vector<std::array<std::string, 2>> cells;  // Each with the separator after it.
  for (const auto& [name, coding] : model.variables) {
    names.push_back(CsvCell(name));
    const Coding labels = flags.labels ? coding.value_or(Coding()) : Coding();
    const char after = names.size() < model.variables.size() ? ',' : '\n';
    cells.push_back({CsvCell(labels.zero) + after, CsvCell(labels.one) + after});
  }
  Print(Join(names, ",") + "\n");

  constexpr size_t kCellsAtOnce = size_t{1} << 26;
  constexpr size_t kBytesAtOnce = size_t{1} << 20;
  const size_t block = kCellsAtOnce / names.size();
  bool exact = true;
  bool converged = true;
  for (size_t done = 0; done < flags.count; done += block) {
    const Samples samples = Sample(kernels, model.machine, std::min(block, flags.count - done), {},
                                   Rng(flags.seed).Fork(done));
    exact = exact && samples.exact;
    converged = converged && samples.converged;
    std::string text;
    for (size_t r = 0; r < samples.rows.rows(); ++r) {
      for (size_t c = 0; c < cells.size(); ++c) text += cells[c][samples.rows.Get(r, c) ? 1 : 0];
      if (text.size() > kBytesAtOnce) Print(std::exchange(text, {}));
    }
    Print(text);
  }
  if (exact) return;
  Notice(converged ? "sampled by population annealing"
                   : "sampled by population annealing, whose runs disagree: the model's modes may "
                     "have the wrong shares");
}

}  // namespace

Command SampleCommand() {
  const auto flags = std::make_shared<SampleFlags>();
  Command command{
      "sample",
      "Draws rows from a model, as CSV",
      {"boltzlab sample model.json -n 1000 --seed 7 > samples.csv"},
      {{"MODEL.json", &flags->model, "From fit, or written by hand", {}, true},
       {"-n", &flags->count, "How many rows", {}, true},
       {"--seed", &flags->seed, "Default: 0"},
       {"--labels", &flags->labels, "Print the data's own labels rather than 0 and 1"}}};
  RunOnThreads(command, [flags](const Kernels& kernels) { PrintSamples(*flags, kernels); });
  return command;
}

}  // namespace boltzlab
