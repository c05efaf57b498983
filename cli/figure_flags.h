// --figure, --report and --methods, for the commands that have findings to show.
#ifndef BOLTZLAB_CLI_FIGURE_FLAGS_H_
#define BOLTZLAB_CLI_FIGURE_FLAGS_H_

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "cli/output_files.h"

namespace boltzlab {

struct FigureFlags {
  std::span<const std::string_view> kinds;  // That the command has; the first is the default.
  std::vector<std::string> figures;         // Each is [KIND=]FILE.
  std::string report;
  std::string methods;

  bool Draws(std::string_view kind) const;
};

void AddFigureFlag(Command& command, FigureFlags& flags, std::span<const std::string_view> kinds);
void AddReportFlags(Command& command, FigureFlags& flags);

// Before the work: throws InputError for a figure that could not be written. Returns `outputs` with
// the files of these flags, for CheckOutputs.
std::vector<std::string> CheckFigures(const FigureFlags& flags,
                                      std::vector<std::string> outputs = {});

// Adds the figures to `files`, and commits all. If a figure cannot be converted, the rest are still
// written before the error is thrown. `draw` gives the SVG of a kind.
void CommitWithFigures(const FigureFlags& flags,
                       const std::function<std::string(std::string_view)>& draw,
                       OutputFiles& files);

// The same, with the page and the methods of one of the findings in report/.
template <class Findings>
void CommitWithReport(const FigureFlags& flags, const Findings& findings, OutputFiles& files) {
  if (!flags.report.empty()) files.Add(flags.report, ReportPage(findings));
  if (!flags.methods.empty()) files.Add(flags.methods, MethodsText(findings));
  CommitWithFigures(
      flags, [&](std::string_view kind) { return DrawFigure(findings, kind).svg; }, files);
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_FIGURE_FLAGS_H_
