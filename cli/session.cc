#include "cli/session.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <set>
#include <utility>

#include "cli/console.h"
#include "cli/progress.h"
#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/communities.h"
#include "core/io/graph_file.h"
#include "core/kernels/memory.h"
#include "report/canvas.h"
#include "report/figure_file.h"
#include "report/findings.h"
#include "report/training_pictures.h"
#include "sheets/office_formats.h"

namespace boltzlab {
namespace {

std::atomic<bool> signalled = false;  // A signal handler can reach nothing but a global.

struct FigureRequest {
  std::string kind;
  std::string path;
};

std::vector<FigureRequest> FigureRequests(const std::vector<std::string>& values,
                                          std::span<const std::string_view> kinds) {
  std::vector<FigureRequest> requests;
  for (const std::string& value : values) {
    const size_t end = value.find_first_of("=/.");  // So ./a=b.svg is a file.
    const bool has_kind = end != std::string::npos && value[end] == '=';
    requests.push_back({std::string(FigureKind(has_kind ? value.substr(0, end) : "", kinds)),
                        has_kind ? value.substr(end + 1) : value});
  }
  return requests;
}

// Unlike the library, the program also reads the files of Excel, SPSS and Stata.
TableSource AnyFile(const std::string& path) {
  return [path](ReadOptions options) {
    options.more_formats = ReadOfficeFormats;
    return ReadLabelled(Input::FromFile(path), options);
  };
}

}  // namespace

std::vector<Command> OwnDataCommands() {
  const auto session = std::make_shared<Session>();
  std::vector<Command> commands = {FitCommand(*session), DescribeCommand(*session)};
  for (const std::vector<Command>& more : {QueryCommands(*session), AnalysisCommands(*session)})
    commands.insert(commands.end(), more.begin(), more.end());
  return commands;
}

Command Session::Complete(Command command, void (*body)(Session&)) {
  const services::Operation& operation = services::OperationNamed(command.name);
  AddFlags(operation, command);
  command.run = [this, owner = shared_from_this(), &operation, body] {
    ProgressView view(isatty(STDERR_FILENO) != 0);
    const auto show = [&](const StageProgress& progress) {
      std::fputs(view.UpdateStage(progress).c_str(), stderr);
    };
    Controls controls{request.threads, show};
    if (operation.takes & services::kFit)
      controls.should_stop = WithTimeLimit(request, interrupted);
    Context::Run(controls, [&](const Context& context) {
      operation_ = &operation;
      context_ = &context;
      body(*this);
      Commit();
    });
    return interrupted() ? ExitStatus::kInterrupted : status_;
  };
  return command;
}

void Session::CatchInterrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { signalled = true; });
}

bool Session::interrupted() { return signalled; }

void Session::AddFlags(const services::Operation& operation, Command& command) {
  const unsigned takes = operation.takes;
  std::vector<Option> own = std::exchange(command.flags, {});
  const auto add = [&](unsigned wanted, const Option& flag) {
    if ((takes & wanted) && std::ranges::count(command.flags, flag.name, &Option::name) == 0)
      command.flags.push_back(flag);
  };
  constexpr unsigned kAlways = ~0U;
  constexpr unsigned kFits = services::kFit | services::kRefits;
  add(services::kModel,
      {"MODEL", &inputs["model"], "A model file, a UAI or QUBO file, or a CSV file of spins"});
  add(services::kSeveralTables, {"DATA", &tables_, "Tables, whose columns are matched by name"});
  if (std::ranges::count(own, OptionTarget(&inputs["data"]), &Option::target) == 0)
    add(services::kAnyTable, {"DATA", &inputs["data"], "A table, or - for standard input"});
  if (takes & services::kModel) command.required.emplace_back("MODEL");
  if (!(takes & services::kOptionalTable)) command.required.emplace_back("DATA");
  for (const Option& flag : own) add(kAlways, flag);
  files["output"] = "-";
  add(kAlways, {"output", &files["output"], "The file to write, or - for standard output"});
  if (const auto kinds = operation.figures; !kinds.empty()) {
    const std::vector<std::string> names(kinds.begin(), kinds.end());
    add(kAlways, {"figure", &figures_,
                  "Write a figure to [KIND=]FILE, as .svg, .pdf or .png; may be repeated. KIND is "
                  "the first of these by default: " +
                      Join(names, ", ")});
    if (std::ranges::count(names, "filters") > 0) add(kAlways, ImageShapeOption(request));
  }
  add(kFits, {"report", &files["report"], "Write a report, as one HTML page"});
  add(kFits, {"methods", &files["methods"], "Write a paragraph on methods, with references"});
  add(kFits,
      {"graph", &inputs["graph"], "Fit the edges in this file: pairs of names, or a matrix"});
  add(services::kFit, {"validation", &inputs["validation"],
                       "Other rows of the same variables, on which to stop early or to tune"});
  add(services::kCommunities,
      {"communities", &inputs["communities"],
       "A file with a line NAME,COMMUNITY for each variable; it adds the bridge indices"});
  for (const Option& option : WorkOptions(operation, request)) add(kAlways, option);
  for (const Option& option : ReadingOptions(takes, request)) add(kAlways, option);
}

std::vector<std::string> Session::WantedPages() const {
  std::vector<std::string> parts;
  for (const auto& [kind, path] : FigureRequests(figures_, operation_->figures))
    parts.push_back(kind);
  for (const char* page : {"report", "methods"}) {
    if (!files.at(page).empty()) parts.emplace_back(page);
  }
  return parts;
}

void Session::CheckPaths() const {
  if (files.at("output").empty()) throw InputError("--output needs the name of a file");
  std::vector<std::string> read = tables_;
  for (const auto& [flag, path] : inputs) {
    std::error_code absent;  // A fit may replace the model that it continues.
    if (flag != "init" || !std::filesystem::equivalent(path, files.at("output"), absent))
      read.push_back(path);
  }
  if (std::ranges::count(read, "-") > 1) throw InputError("only one file can be standard input");
  std::vector<std::string> written;
  for (const auto& [flag, path] : files) written.push_back(path);
  std::set<FigureFormat> formats;
  for (const auto& [kind, path] : FigureRequests(figures_, operation_->figures)) {
    formats.insert(FigureFormatOf(path));
    written.push_back(path);
  }
  // An empty figure shows whether the converter is there.
  for (const FigureFormat format : formats) FigureFile(Canvas().Svg(2), format);
  CheckOutputs(written, read);
}

std::shared_ptr<const services::Dataset> Session::ReadFile(const services::Request& how,
                                                           const std::string& path) {
  auto table = std::make_shared<services::Dataset>(ReadTable(how, AnyFile(path)));
  table->name = path;
  if (const std::string& graph = inputs["graph"]; !graph.empty())
    request.fit.graph = ReadGraph(Input::FromFile(graph), table->variables, table->diagnostics,
                                  how.reading.encoding);
  Tell(table->diagnostics);
  return table;
}

void Session::Load() {
  if (std::exchange(loaded_, true)) return;
  CheckPaths();
  if (const bool needed = (operation_->takes & services::kModel) != 0;
      needed || !inputs["init"].empty()) {
    request.model = std::make_shared<services::Fitted>(
        services::ReadFitted(Input::FromFile(inputs[needed ? "model" : "init"])));
    Tell(request.model->fit.diagnostics);
  }
  // Until they are read, empty ones stand for these two in the check of the options.
  if (!inputs["graph"].empty()) request.fit.graph.emplace();
  if (!inputs["validation"].empty()) request.fit.validation = std::make_shared<Observations>();
  Prepare(*operation_, request);

  if (!inputs["data"].empty() || (operation_->takes & services::kTable)) tables_ = {inputs["data"]};
  if (tables_.empty() && !request.reading.weights.empty())
    throw InputError("--weights names a column of DATA, and there is no DATA");
  for (const std::string& path : tables_) request.tables.push_back(ReadFile(request, path));
  if (!request.image_shape.empty()) {
    ImageWidth(
        request.image_shape,
        (request.model ? request.named_model().variables : request.tables[0]->variables).size());
  }
  if (request.fit.validation) {
    services::Dataset rows = ReadValidation(request, AnyFile(inputs["validation"]));
    Tell(rows.diagnostics);
    request.fit.validation = std::make_shared<Observations>(std::move(rows.cells));
  }
  if (const std::string& path = inputs["communities"]; !path.empty()) {
    Diagnostics diagnostics;
    request.communities = ReadCommunities(
        Input::FromFile(path),
        request.model ? request.named_model().variables : request.tables[0]->variables, diagnostics,
        request.reading.encoding);
    Tell(diagnostics);
  }
}

services::Result Session::Run(std::string_view operation) {
  Load();
  services::Result result = (operation.empty() ? *operation_ : services::OperationNamed(operation))
                                .run(*context_, request);
  Tell(result.diagnostics);
  if (result.pages) pages_ = result.pages;
  return result;
}

void Session::Tell(const Diagnostics& diagnostics) {
  NoticeAll(diagnostics);
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.code.ends_with("not-converged")) status_ = ExitStatus::kNotConverged;
  }
}

void Session::Print(std::string_view text) {
  if (files["output"] == "-") return boltzlab::Print(text);
  constexpr size_t kCopiesWhileGrowing = 3;
  if (held_.size() + text.size() > held_.capacity()) {
    RequireMemory(static_cast<double>(kCopiesWhileGrowing * (held_.size() + text.size())),
                  "holding the file until it is whole", {{"output", "-", "to print it instead"}});
  }
  held_ += text;
}

void Session::Write(const std::string& flag, const std::function<std::string()>& content) {
  if (!files[flag].empty()) staged_.Add(files[flag], content());
}

// If a figure cannot be converted, the other files are still written before the error is thrown.
void Session::Commit() {
  staged_.Add(files["output"], held_);
  for (const char* page : {"report", "methods"}) Write(page, [&] { return pages_(page); });
  std::exception_ptr failure;
  for (const auto& [kind, path] : FigureRequests(figures_, operation_->figures)) {
    try {
      staged_.Add(path, FigureFile(pages_(kind), FigureFormatOf(path)));
    } catch (const InputError&) {
      failure = std::current_exception();
    }
  }
  staged_.Commit();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace boltzlab
