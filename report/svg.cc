#include "report/svg.h"

#include <array>
#include <cctype>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/text.h"

namespace boltzlab {
namespace {

constexpr std::string_view kPen = " fill='none' color='black' stroke='currentColor'";
constexpr std::string_view kFont = " font-family='Helvetica,Arial,sans-serif' font-size='12.00'";

// Applied in this order, inside tags only.
constexpr std::array<std::pair<std::string_view, std::string_view>, 17> kShorter = {
    {{"\"", "'"},
     {"\n", " "},
     {"\t", " "},
     {"  ", " "},
     {"  ", " "},
     {" = ", "="},
     {", ", ","},
     {"( ", "("},
     {" >", ">"},
     {kPen, ""},
     {kFont, ""},
     {" stroke-width='1.00'", ""},
     {" stroke-linecap='butt'", ""},
     {" stroke-linejoin='miter'", ""},
     {" class='gridline'", ""},
     {" shape-rendering='crispEdges'", ""},
     {"rgb(68,68,68)", "#444"}}};

// A tenth of a pixel is enough: "12.34," becomes "12.3,".
std::string WithShortCoordinates(std::string_view tag) {
  std::string shorter;
  for (size_t i = 0; i < tag.size(); ++i) {
    const bool hundredths = i >= 2 && tag[i - 2] == '.' &&
                            std::isdigit(static_cast<unsigned char>(tag[i])) != 0 &&
                            tag.find_first_of(" ,)", i) == i + 1;
    if (!hundredths) shorter += tag[i];
  }
  return shorter;
}

std::string ShortTag(std::string tag) {
  for (const auto& [from, to] : kShorter) tag = ReplaceAll(tag, from, to);
  if (tag.starts_with("<g id='gnuplot_plot")) return "<g>";
  if (tag == "<g id='gnuplot_canvas'>") return "<g" + std::string(kPen) + std::string(kFont) + ">";
  // The background would inherit the pen.
  if (tag.starts_with("<rect x='0' y='0'")) return ReplaceAll(tag, "<rect", "<rect stroke='none'");
  return WithShortCoordinates(tag);
}

}  // namespace

std::string MinifiedSvg(const std::string& svg) {
  struct Group {
    size_t start;  // In `out`, of its tag and of what follows the tag.
    size_t content;
  };
  std::string out;
  std::vector<Group> open;
  for (const std::string& piece : Split(svg, '<')) {
    const size_t end = piece.find('>');
    if (end == std::string::npos) continue;
    const std::string tag = ShortTag("<" + piece.substr(0, end + 1));
    const std::string text = piece.substr(end + 1);
    // Titles are gnuplot's names for its own groups, which a browser would show as tool tips.
    if (tag == "<title>" || tag == "</title>") continue;
    // gnuplot blanks the space behind an error bar's point, which we make too small to see.
    // librsvg refuses a whole file in which that scale has been rounded to 0.
    if (tag.starts_with("<use ") && tag.find(" scale(0.0)") != std::string::npos) continue;
    // Nothing that we draw uses gnuplot's filters.
    if (tag.starts_with("<filter") || tag.starts_with("<fe") || tag == "</filter>") continue;
    if (tag == "</g>" && !open.empty()) {
      const auto [start, content] = open.back();
      open.pop_back();
      if (content == out.size()) {
        out.resize(start);
      } else if (content > start) {
        out += tag;
      }
    } else if (tag == "<g>") {
      open.push_back({out.size(), out.size()});
    } else {
      if (tag.starts_with("<g ")) open.push_back({out.size(), out.size() + tag.size()});
      out += tag + (Trim(text).empty() ? "" : ReplaceAll(text, "\n", " "));
    }
  }
  return out + "\n";
}

}  // namespace boltzlab
