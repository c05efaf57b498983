#include "cli/query.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cli/console.h"
#include "cli/output_files.h"
#include "cli/own_data.h"
#include "core/base/check.h"
#include "core/io/export.h"
#include "core/kernels/memory.h"

namespace boltzlab {

void AddModelFlags(Command& command, QueryFlags& flags) {
  command.flags.insert(command.flags.begin(),
                       Flag{"MODEL.json", &flags.model, "From fit, or written by hand", {}, true});
  command.flags.push_back(
      {"-o,--output", &flags.output, "Write to this file rather than to standard output"});
  AddFlags(command, Declare(flags.inference));
}

void AddQueryFlags(Command& command, QueryFlags& flags) {
  command.flags.push_back(
      {"--coded", &flags.coded, "The table holds 0 and 1 rather than the model's labels"});
  AddModelFlags(command, flags);
  AddFlags(command, Declare(flags.data));
}

void AddWeightedQueryFlags(Command& command, QueryFlags& flags) {
  AddQueryFlags(command, flags);
  AddFlags(command, DeclareWeights(flags.data));
  AddFlags(command, Declare(flags.weights));
}

DataTable LoadWeighted(const QueryFlags& flags, const NamedModel& model, const std::string& path) {
  return Weighed(LoadDataFor(model, path, Parsed(flags.data), flags.coded), flags.weights);
}

DataTable LoadAligned(const QueryFlags& flags, const NamedModel& model, const std::string& path,
                      bool partial, std::vector<std::string> may_lack) {
  ReadOptions options = Parsed(flags.data);
  if (options.drop_incomplete) {
    throw InputError("--missing drop cannot be used here: the output has a row for each of DATA");
  }
  if (!options.weights.empty() || !options.cluster.empty()) {
    throw InputError("--{} cannot be used here: it bears on a mean, and not on single rows",
                     options.weights.empty() ? "cluster" : "weights");
  }
  options.keep_blank_rows = true;
  options.partial = partial;
  options.may_lack = std::move(may_lack);
  return LoadDataFor(model, path, options, flags.coded);
}

QueryOutput::QueryOutput(const QueryFlags& flags, const std::vector<std::string>& tables)
    : path_(flags.output) {
  if (path_.empty()) throw InputError("--output needs the name of a file");
  CheckOutputs({path_}, flags.model);
  for (const std::string& table : tables) CheckOutputs({path_}, table);
}

void QueryOutput::Write(std::string_view text) {
  if (path_ == "-") return Print(text);
  constexpr size_t kCopiesWhileGrowing = 3;
  if (held_.size() + text.size() > held_.capacity()) {
    RequireMemory(static_cast<double>(kCopiesWhileGrowing * (held_.size() + text.size())),
                  "holding the file until it is whole", {{"output", "-", "to print it instead"}});
  }
  held_ += text;
}

void QueryOutput::Commit() {
  OutputFiles files;
  files.Add(path_, held_);
  files.Commit();
}

void WriteProbabilities(const Context& context, std::span<const Variable> columns,
                        const Conditionals& table, QueryOutput& output) {
  constexpr size_t kCellsInPiece = 1 << 14;
  output.Write(CsvHeader(columns));
  std::vector<std::string> pieces(64);
  for (size_t first = 0; first < table.values.size(); first += pieces.size() * kCellsInPiece) {
    context.ForEach(pieces.size(), [&](size_t p) {
      pieces[p].clear();
      std::array<char, 32> cell{};
      const size_t end = std::min(table.values.size(), first + (p + 1) * kCellsInPiece);
      for (size_t k = first + p * kCellsInPiece; k < end; ++k) {
        char* last = fmt::format_to(cell.data(), FMT_COMPILE("{}"), table.values[k]);
        *last = (k + 1) % table.columns == 0 ? '\n' : ',';
        pieces[p].append(cell.data(), last + 1 - cell.data());
      }
    });
    for (const std::string& piece : pieces) output.Write(piece);
  }
  output.Commit();
}

}  // namespace boltzlab
