#include <fmt/format.h>

#include <filesystem>
#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/own_data.h"
#include "core/base/check.h"
#include "core/infer/queries/hamming.h"
#include "core/workflow/score.h"

namespace boltzlab {
namespace {

struct HammingFlags {
  std::string path;
  std::string samples;
  TableOptions data;
};

// Samples hold bits. A file that does not is taken for more of the data, and read in its coding.
DataTable LoadSamples(const std::string& path, const DataTable& data, const ReadOptions& of_data) {
  ReadOptions options{.missing_labels = of_data.missing_labels,
                      .drop_incomplete = of_data.drop_incomplete,
                      .blank_is_zero = of_data.blank_is_zero,
                      .expected = AsBits(data.variables)};
  try {
    return LoadData(path, options);
  } catch (const InputError&) {
    if (path == "-" || !std::filesystem::is_regular_file(path)) throw;  // It cannot be read twice.
  }
  options.expected = data.variables;
  return LoadData(path, options);
}

ExitStatus PrintHamming(const HammingFlags& flags, const Context& context) {
  const ReadOptions options = Parsed(flags.data);
  const DataTable data = LoadData(flags.path, options);
  const DataTable samples = LoadSamples(flags.samples, data, options);
  if (!samples.cells.complete()) {
    throw InputError("{}: a sample cannot have missing cells; use --missing drop", flags.samples);
  }
  Print(fmt::format(
      "{}\n", HammingScore(context, data.cells.values, samples.cells.values, data.cells.missing)));
  return ExitStatus::kDone;
}

}  // namespace

Command HammingCommand() {
  const auto flags = std::make_shared<HammingFlags>();
  Command command{"hamming",
                  "The mean Hamming distance from each row of the data to its nearest sample",
                  {"boltzlab hamming data.csv samples.csv",
                   "boltzlab sample model.json -n 5000 | boltzlab hamming data.csv -"},
                  {{"DATA", &flags->path, "A table; the flags say how to read it", {}, true},
                   {"SAMPLES", &flags->samples, "A table with the same variables", {}, true}}};
  AddFlags(command, Declare(flags->data));
  RunInContext(command, [flags](const Context& context) { return PrintHamming(*flags, context); });
  return command;
}

}  // namespace boltzlab
