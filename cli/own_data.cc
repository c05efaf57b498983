#include "cli/own_data.h"

#include <unistd.h>

#include <cstdio>
#include <memory>

#include "cli/console.h"
#include "cli/progress.h"

namespace boltzlab {

void RunInContext(Command& command, std::function<void(const Context&)> body) {
  const auto threads = std::make_shared<uint64_t>(0);
  command.flags.push_back({"--threads", threads.get(),
                           "The most threads to use (default: every core that it may use)"});
  command.run = [threads, body = std::move(body)] {
    ProgressView view(isatty(STDERR_FILENO) != 0);
    const auto show = [&](const StageProgress& progress) {
      std::fputs(view.UpdateStage(progress).c_str(), stderr);
    };
    Context::Run({.threads = *threads, .on_progress = show}, body);
    return ExitStatus::kDone;
  };
}

DataTable LoadData(const std::string& path, const ReadOptions& options) {
  DataTable data = ReadData(Input::FromFile(path), options);
  NoticeAll(data.diagnostics);
  return data;
}

NamedModel LoadModel(const std::string& path) {
  Diagnostics diagnostics;
  NamedModel model = ReadModel(Input::FromFile(path), diagnostics);
  NoticeAll(diagnostics);
  return model;
}

}  // namespace boltzlab
