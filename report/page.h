// The frame of a page about a person's data: findings, cautions, the results, the methods, and last
// the notes on how the data was read. It shows no path and no flag, so that it can be passed on.
#ifndef BOLTZLAB_REPORT_PAGE_H_
#define BOLTZLAB_REPORT_PAGE_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/diagnostic.h"
#include "core/data/data_table.h"
#include "report/document.h"
#include "report/methods.h"

namespace boltzlab {

struct PageContent {
  std::string title;
  std::vector<std::string> findings;  // Paragraphs.
  std::vector<std::string> cautions;  // Beside the warnings among the diagnostics.
  std::vector<Section> results;
};

// As HTML. `model` is the one fitted, or one of them; `diagnostics` are those of the analysis.
std::string ComposePage(PageContent content, const MethodsParagraph& methods, const DataTable& data,
                        const NamedModel& model, const Diagnostics& diagnostics);

// `kind`, or the first of `kinds` if it is empty. Throws InputError if it is none of them.
std::string_view FigureKind(std::string_view kind, std::span<const std::string_view> kinds);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_PAGE_H_
