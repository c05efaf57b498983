#include "cli/data_flags.h"

#include <tbb/global_control.h>

#include <cmath>
#include <memory>
#include <optional>

#include "cli/console.h"
#include "core/base/check.h"
#include "core/base/text.h"

namespace boltzlab {

void DataFlags::AddTo(Command& command) {
  command.options.insert(
      command.options.end(),
      {{"--columns", &columns_, "Use only these: names, positions or ranges, as in age,3-8"},
       {"--drop", &drop_, "Leave these columns out"},
       {"--threshold", &thresholds_,
        "T: numbers from T up are 1, and others 0. NAME=T: in one column"},
       {"--na", &missing_labels_, "Another value that means missing, such as 99"},
       {"--missing",
        &missing_,
        "Use the known cells of incomplete rows (default), or drop the rows",
        {"use", "drop"}},
       {"--header",
        &header_,
        "Whether the first row holds names (default: auto)",
        {"auto", "yes", "no"}},
       {"--skip", &skip_, "Pass over this many lines first"},
       {"--transpose", &transpose_, "Each row of the file is a variable"}});
}

ReadOptions DataFlags::ToOptions() const {
  ReadOptions options{.columns = columns_,
                      .drop = drop_,
                      .transpose = transpose_,
                      .skip = skip_,
                      .missing_labels = missing_labels_,
                      .drop_incomplete = missing_ == "drop"};
  if (header_ != "auto") options.header = header_ == "yes";
  for (const std::string& text : thresholds_) {
    const size_t equals = text.rfind('=');
    const bool named = equals != std::string::npos;
    const std::optional<double> number = ParseNumber(named ? text.substr(equals + 1) : text);
    if (!number || !std::isfinite(*number)) {
      throw InputError("--threshold takes a number or NAME=number, not '{}'", text);
    }
    if (named) {
      options.thresholds[text.substr(0, equals)] = *number;
    } else {
      options.threshold = number;
    }
  }
  return options;
}

void RunOnThreads(Command& command, std::function<void(const Kernels&)> body) {
  const auto threads = std::make_shared<uint64_t>(0);
  command.options.push_back(
      {"--threads", threads.get(), "The most threads to use (default: all cores)"});
  command.run = [threads, body = std::move(body)] {
    constexpr auto kKind = tbb::global_control::max_allowed_parallelism;
    const size_t cores = tbb::global_control::active_value(kKind);
    const tbb::global_control limit(kKind, *threads > 0 && *threads < cores ? *threads : cores);
    body(Kernels::Best());
    return ExitStatus::kDone;
  };
}

void NoticeAll(std::span<const std::string> messages) {
  for (const std::string& message : messages) Notice(message);
}

DataTable LoadData(const std::string& path, const ReadOptions& options) {
  DataTable data = ReadData(Input::FromFile(path), options);
  NoticeAll(data.notices);
  return data;
}

NamedModel LoadModel(const std::string& path) {
  std::vector<std::string> notices;
  NamedModel model = ReadModel(Input::FromFile(path), notices);
  NoticeAll(notices);
  return model;
}

std::vector<Variable> AsBits(std::vector<Variable> variables) {
  for (Variable& variable : variables) variable.coding = Coding();
  return variables;
}

}  // namespace boltzlab
