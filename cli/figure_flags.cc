#include "cli/figure_flags.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <exception>
#include <set>

#include "core/base/check.h"
#include "report/canvas.h"
#include "report/figure_file.h"
#include "report/findings.h"

namespace boltzlab {
namespace {

struct FigureRequest {
  std::string kind;
  std::string path;
  FigureFormat format = FigureFormat::kSvg;
};

std::vector<FigureRequest> FigureRequests(const FigureFlags& flags) {
  std::vector<FigureRequest> requests;
  for (const std::string& value : flags.figures) {
    // So ./a=b.svg is a file.
    const size_t end = value.find_first_of("=/.");
    const bool has_kind = end != std::string::npos && value[end] == '=';
    const std::string kind = has_kind ? value.substr(0, end) : "";
    const std::string path = has_kind ? value.substr(end + 1) : value;
    requests.push_back({std::string(FigureKind(kind, flags.kinds)), path, FigureFormatOf(path)});
  }
  return requests;
}

}  // namespace

bool FigureFlags::Draws(std::string_view kind) const {
  return std::ranges::count(FigureRequests(*this), kind, &FigureRequest::kind) > 0;
}

void AddFigureFlag(Command& command, FigureFlags& flags, std::span<const std::string_view> kinds) {
  flags.kinds = kinds;
  command.flags.push_back(
      {"--figure", &flags.figures,
       fmt::format(
           "Write a figure to [KIND=]FILE, as .svg, .pdf or .png; may be repeated. KIND is {} "
           "(the default), {}",
           kinds[0], fmt::join(kinds.subspan(1), ", "))});
}

void AddReportFlags(Command& command, FigureFlags& flags) {
  command.flags.push_back({"--report", &flags.report, "Write a report, as one HTML page"});
  command.flags.push_back(
      {"--methods", &flags.methods, "Write the paragraph on methods, with references, as text"});
}

std::vector<std::string> CheckFigures(const FigureFlags& flags, std::vector<std::string> outputs) {
  std::set<FigureFormat> formats;
  for (const FigureRequest& request : FigureRequests(flags)) {
    formats.insert(request.format);
    outputs.push_back(request.path);
  }
  for (const FigureFormat format : formats) FigureFile(Canvas().Svg(2), format);
  outputs.insert(outputs.end(), {flags.report, flags.methods});
  return outputs;
}

void CommitWithFigures(const FigureFlags& flags,
                       const std::function<std::string(std::string_view)>& draw,
                       OutputFiles& files) {
  std::exception_ptr failure;
  for (const FigureRequest& request : FigureRequests(flags)) {
    try {
      files.Add(request.path, FigureFile(draw(request.kind), request.format));
    } catch (const InputError&) {
      failure = std::current_exception();
    }
  }
  files.Commit();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace boltzlab
