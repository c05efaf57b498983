#include "cli/own_data.h"

#include <unistd.h>

#include <cstdio>
#include <memory>
#include <utility>

#include "cli/console.h"
#include "cli/progress.h"
#include "core/workflow/score.h"
#include "sheets/office_formats.h"

namespace boltzlab {

void RunInContext(Command& command, std::function<ExitStatus(const Context&)> body) {
  const auto threads = std::make_shared<uint64_t>(0);
  command.flags.push_back({"--threads", threads.get(),
                           "The most threads to use (default: every core that it may use)"});
  command.run = [threads, body = std::move(body)] {
    ProgressView view(isatty(STDERR_FILENO) != 0);
    const auto show = [&](const StageProgress& progress) {
      std::fputs(view.UpdateStage(progress).c_str(), stderr);
    };
    ExitStatus status = ExitStatus::kDone;
    Context::Run({.threads = *threads, .on_progress = show},
                 [&](const Context& context) { status = body(context); });
    return status;
  };
}

ExitStatus StatusOf(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.code.ends_with("not-converged")) return ExitStatus::kNotConverged;
  }
  return ExitStatus::kDone;
}

DataTable LoadData(const std::string& path, const ReadOptions& options) {
  return LoadLabelled(path, options).data;
}

LabelledTable LoadLabelled(const std::string& path, ReadOptions options) {
  options.more_formats = ReadOfficeFormats;
  LabelledTable table = ReadLabelled(Input::FromFile(path), options);
  NoticeAll(table.data.diagnostics);
  return table;
}

DataTable LoadDataFor(const NamedModel& model, const std::string& path, ReadOptions options,
                      bool coded) {
  options.more_formats = ReadOfficeFormats;
  const auto read = [&](const ReadOptions& how) {
    return ReadLabelled(Input::FromFile(path), how);
  };
  DataTable data = ReadFor(model, read, std::move(options), coded).data;
  NoticeAll(data.diagnostics);
  return data;
}

NamedModel LoadModel(const std::string& path) {
  Diagnostics diagnostics;
  NamedModel model = ReadModel(Input::FromFile(path), diagnostics);
  NoticeAll(diagnostics);
  return model;
}

DataTable Weighed(DataTable data, const WeightOptions& options) {
  data.diagnostics.clear();
  ApplyWeights(data, options);
  NoticeAll(data.diagnostics);
  return data;
}

}  // namespace boltzlab
