#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "report/document.h"

namespace boltzlab {
namespace {

constexpr size_t kLineWidth = 96;

struct PlainTextRenderer {
  std::string operator()(const Heading& heading) const { return "\n" + heading.text + "\n"; }

  std::string operator()(const Paragraph& paragraph) const {
    std::vector<std::string> lines = {" "};
    for (const std::string& word : Split(paragraph.text, ' ')) {
      if (lines.back().size() + word.size() >= kLineWidth) lines.emplace_back(" ");
      lines.back() += " " + word;
    }
    return Join(lines, "\n") + "\n";
  }

  std::string operator()(const Grid& grid) const {
    std::vector<std::vector<Text>> rows = grid.rows;
    if (!grid.header.empty()) rows.emplace(rows.begin(), grid.header.begin(), grid.header.end());
    std::vector<size_t> widths;
    for (const std::vector<Text>& row : rows) {
      widths.resize(std::max(widths.size(), row.size()));
      for (size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], row[c].text.size());
    }
    std::string text;
    for (const std::vector<Text>& row : rows) {
      for (size_t c = 0; c < row.size(); ++c) {
        text += fmt::format("  {:{}}", row[c].text, c + 1 < row.size() ? widths[c] : 0);
      }
      text += "\n";
    }
    return text;
  }

  std::string operator()(const Checklist& list) const {
    Grid grid;
    for (const auto& [label, text] : list.items) grid.rows.push_back({label, text});
    return (*this)(grid);
  }

  template <class NotForATerminal>
  std::string operator()(const NotForATerminal& /*block*/) const {
    return "";
  }
};

}  // namespace

std::string ToPlainText(const std::vector<Block>& blocks) {
  std::string text;
  for (const Block& block : blocks) text += std::visit(PlainTextRenderer(), block);
  return text;
}

}  // namespace boltzlab
