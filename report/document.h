// A report as data, which is rendered as HTML and as Markdown. All text is plain: the renderers
// escape it, so nothing in it is ever taken for markup.
#ifndef BOLTZLAB_REPORT_DOCUMENT_H_
#define BOLTZLAB_REPORT_DOCUMENT_H_

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "report/figure.h"

namespace boltzlab {

struct Text {
  // NOLINTBEGIN(google-explicit-constructor): most text is just a string.
  Text(std::string words) : text(std::move(words)) {}
  Text(const char* words) : text(words) {}
  // NOLINTEND(google-explicit-constructor)
  Text(std::string words, std::string target, std::string kind)
      : text(std::move(words)), link(std::move(target)), badge(std::move(kind)) {}

  std::string text;
  std::string link;   // An id in this document, or "PAGE#ID" for one in PAGE.html or PAGE.md.
  std::string badge;  // "yes", "partly", "mixed", "no" or "open": set off in colour.
};

struct Paragraph {
  std::string text;
  // For our own words only: each $...$ is a formula in TeX, and one that is the whole paragraph is
  // displayed.
  bool has_formulas = false;
};

inline Paragraph WithFormulas(std::string text) { return {std::move(text), true}; }

struct Heading {
  std::string text;
  std::string id;
};

struct Grid {
  std::vector<std::string> header;
  std::vector<std::vector<Text>> rows;
  // Rows with sentences in them are shown as cards on a narrow screen; rows of numbers scroll.
  bool prose = false;
};

// A drawing that is no plot. Whoever makes the SVG escapes the text in it.
struct Picture {
  std::string svg;
  std::string caption;
};

// Lines that each start with a label, such as a badge.
struct Checklist {
  std::vector<std::pair<Text, Text>> items;
};

// Detail that stays out of sight until the reader opens it.
struct Details {
  std::string title;
  std::string id;
  std::vector<std::variant<Paragraph, Grid>> blocks;
};

using Block = std::variant<Paragraph, Heading, Grid, Figure, Picture, Checklist, Details>;

struct Section {
  std::string id;
  std::string title;
  std::vector<Block> blocks;
};

struct Document {
  std::string title;
  std::vector<std::string> lead;  // Paragraphs.
  std::vector<Section> sections;
  std::vector<Section> summaries;  // Side by side on the first screen, before the contents.
  bool has_figure_files = false;   // Whether figures/ lies beside it, for each figure to link to.
  std::vector<Text> other_pages;   // Links, which follow the contents.
};

// One page that needs no other file.
std::string ToHtml(const Document& document);

// It refers to figures/NAME.svg for each figure.
std::string ToMarkdown(const Document& document);

// For a terminal, without figures or what is details.
std::string ToPlainText(const std::vector<Block>& blocks);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_DOCUMENT_H_
