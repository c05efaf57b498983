#include "report/page.h"

#include <algorithm>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/export.h"
#include "core/io/value.h"
#include "report/network_picture.h"
#include "report/phrases.h"
#include "report/row_plots.h"

namespace boltzlab {
namespace {

// The name of the data's file, with which the note on its size begins.
std::string SourceOf(const Diagnostics& reading) {
  const auto note = std::ranges::find(reading, "table-read", &Diagnostic::code);
  if (note == reading.end()) return "";
  const std::string& text = note->message;
  const size_t size = std::min(text.rfind(" rows of "), text.rfind(" row of "));
  return text.substr(0, text.rfind(": ", size));
}

Diagnostic WithoutPaths(Diagnostic remark, const std::string& source) {
  if (source.empty()) return remark;
  if (remark.message.starts_with(source + ": ")) remark.message.erase(0, source.size() + 2);
  std::string& place = remark.place;
  if (place.starts_with(source)) {
    place.erase(0, place.find_first_not_of(", ", source.size()));
  } else {  // Another file, such as that of the communities, keeps only its name.
    place.erase(0, place.rfind('/', place.find(',')) + 1);
  }
  return remark;
}

std::string SentenceOf(Diagnostic remark) {
  remark.remedies.clear();
  return Capitalised(ToText(remark)) + ".";
}

}  // namespace

std::string ComposePage(Document page, const std::string& methods, const DataTable& data,
                        const NamedModel& model, const Diagnostics& diagnostics,
                        std::vector<std::string> cautions) {
  Diagnostics remarks;
  const std::string source = SourceOf(data.diagnostics);
  for (const Diagnostic& remark : data.diagnostics) remarks.push_back(WithoutPaths(remark, source));
  remarks.insert(remarks.end(), diagnostics.begin(), diagnostics.end());

  const bool shrunken = IsShrunken(model);
  if (shrunken) {
    cautions.insert(cautions.begin(),
                    "The weights are the lasso's own, as IsingFit gives them. They are "
                    "shrunken towards zero, and understate the log odds ratios.");
  }
  Section notes{"notes", "Notes on the data"};
  for (const Diagnostic& remark : remarks) {
    const std::string& code = remark.code;
    // The methods say these. Shrunken weights do not aim at the data's moments.
    if (code == "selection" || code == "learning" || code == "converged") continue;
    if (shrunken && code == "moments-differ") continue;
    if (remark.severity == Severity::kNote || code == "unused-option") {
      notes.blocks.emplace_back(Paragraph{SentenceOf(remark)});
    } else {
      cautions.push_back(SentenceOf(remark));
    }
  }

  Checklist list;
  for (const std::string& caution : cautions)
    list.items.emplace_back(Text("caution", "", "mixed"), caution);
  if (!cautions.empty())
    page.sections.insert(page.sections.begin(), {"cautions", "Cautions", {list}});
  std::vector<Block>& blocks = page.sections.emplace_back(Section{"methods", "Methods"}).blocks;
  for (const std::string& line : Split(methods, '\n')) {
    if (line.empty()) continue;
    if (blocks.size() == 1) blocks.emplace_back(Heading{"References"});
    blocks.emplace_back(Paragraph{line});
  }
  if (!notes.blocks.empty()) page.sections.push_back(std::move(notes));
  return ToHtml(page);
}

Picture DrawFigure(const CentralityFindings& findings, std::string_view kind) {
  const NamedModel& model = findings.model;
  if (FigureKind(kind, CentralityFindings::kFigures) == "network") {
    return DrawNetworks({ShownNames(model.variables), findings.communities, model.machine.hidden()},
                        std::array{NetworkPanel{"", LinksOf(model.machine)}});
  }
  if (kind == "weights") return PlotWeights(model);
  if (findings.centralities.empty())
    return NoticePicture("Centrality is not measured in a model with hidden units.");
  return PlotCentralities(model.variables, std::array{WithoutErrors(findings.centralities)}, {},
                          "The centrality of each variable, in order of strength.");
}

std::string_view FigureKind(std::string_view kind, std::span<const std::string_view> kinds) {
  if (kind.empty()) return kinds[0];
  if (std::ranges::count(kinds, kind) > 0) return kind;
  throw InputError("there is no figure {} here; the kinds are {}", Quote(kind),
                   Join(std::vector<std::string>(kinds.begin(), kinds.end()), ", "));
}

}  // namespace boltzlab
