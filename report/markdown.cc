#include <fmt/format.h>

#include "core/base/text.h"
#include "report/document.h"

namespace boltzlab {
namespace {

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("\\`*_[]<>|#&$~").find(letter) != std::string::npos) escaped += '\\';
    escaped += letter == '\n' || letter == '\r' ? ' ' : letter;
  }
  return escaped;
}

std::string Anchor(const std::string& id) {
  return id.empty() ? "" : "<a id=\"" + EscapeMarkup(id) + "\"></a>";
}

std::string AsMarkdown(const Text& text) {
  std::string words = text.badge.empty() ? Escaped(text.text) : "**" + Escaped(text.text) + "**";
  if (text.link.empty()) return words;
  const bool is_here = text.link.find('#') == std::string::npos;
  return fmt::format("[{}]({})", words,
                     is_here ? "#" + text.link : ReplaceAll(text.link, "#", ".md#"));
}

struct MarkdownRenderer {
  bool has_figure_files;

  std::string operator()(const Section& section) const {
    std::string text = "\n## " + Anchor(section.id) + Escaped(section.title) + "\n";
    for (const Block& block : section.blocks) text += "\n" + std::visit(*this, block);
    return text;
  }

  std::string operator()(const Checklist& list) const {
    std::string text;
    for (const auto& [label, item] : list.items) {
      text += fmt::format("- {}{}{}\n", AsMarkdown(label), label.text.empty() ? "" : ": ",
                          AsMarkdown(item));
    }
    return text;
  }

  std::string operator()(const Details& details) const {
    std::string text = fmt::format("<details><summary>{}{}</summary>\n", Anchor(details.id),
                                   EscapeMarkup(details.title));
    for (const auto& block : details.blocks) text += "\n" + std::visit(*this, block);
    return text + "\n</details>\n";
  }

  std::string operator()(const Paragraph& paragraph) const {
    if (!paragraph.has_formulas) return Escaped(paragraph.text) + "\n";
    std::vector<std::string> parts = Split(paragraph.text, '$');
    const bool displayed = parts.size() == 3 && parts[0].empty() && parts[2].empty();
    for (size_t p = 0; p < parts.size(); p += 2) parts[p] = Escaped(parts[p]);
    return Join(parts, displayed ? "$$" : "$") + "\n";
  }

  std::string operator()(const Heading& heading) const {
    return "### " + Anchor(heading.id) + Escaped(heading.text) + "\n";
  }

  std::string operator()(const Grid& grid) const {
    std::string table;
    for (const std::string& name : grid.header) table += "| " + Escaped(name) + " ";
    table += "|\n";
    for (size_t c = 0; c < grid.header.size(); ++c) table += "|---";
    table += "|\n";
    for (const std::vector<Text>& row : grid.rows) {
      for (const Text& cell : row) table += "| " + AsMarkdown(cell) + " ";
      table += "|\n";
    }
    return table;
  }

  std::string operator()(const Picture& picture) const {
    return "(A picture in the HTML report.) " + Escaped(picture.caption) + "\n";
  }

  std::string operator()(const Figure& figure) const {
    const std::string image = fmt::format("![{0}](figures/{0}.svg)", figure.name);
    const std::string files =
        fmt::format(" [Data](figures/{0}.dat), [script](figures/{0}.gp).", figure.name);
    return image + "\n\n" + Escaped(figure.caption) + (has_figure_files ? files : "") + "\n";
  }
};

}  // namespace

std::string ToMarkdown(const Document& document) {
  std::string markdown = "# " + Escaped(document.title) + "\n";
  for (const std::string& paragraph : document.lead) markdown += "\n" + Escaped(paragraph) + "\n";
  const MarkdownRenderer render{document.has_figure_files};
  for (const Section& summary : document.summaries) markdown += render(summary);
  for (const Text& page : document.other_pages)
    markdown += "\nSee also: " + AsMarkdown(page) + "\n";
  for (const Section& section : document.sections) markdown += render(section);
  return markdown;
}

}  // namespace boltzlab
