#include "report/lettering.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

namespace boltzlab {
namespace {

// In hundredths of the font's size, from the space to the tilde.
constexpr std::array<uint8_t, 95> kAsciiWidths = {
    32, 41, 46, 84, 64, 96, 78, 28, 40,  40, 50, 84, 32, 37, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64,
    64, 64, 34, 34, 84, 84, 84, 54, 102, 69, 69, 73, 78, 67, 62, 78, 76, 30, 50, 67, 56, 87, 75, 79,
    67, 79, 73, 67, 62, 74, 69, 99, 69,  67, 69, 40, 34, 40, 84, 56, 50, 62, 64, 55, 64, 62, 36, 64,
    64, 28, 28, 58, 28, 98, 64, 62, 64,  64, 42, 53, 40, 64, 60, 82, 60, 60, 53, 64, 34, 64, 84};

// As a multiple of the font's size.
double WidthOfCode(int32_t code) {
  if (code <= '~') return kAsciiWidths.at(code - ' ') / 100.0;
  const int cells = utf8proc_charwidth(code);
  if (cells == 0) return 0;
  if (code >= 0x1F000) return 1.3;  // Emoji.
  const bool is_narrow = code < 0x530 && utf8proc_category(code) == UTF8PROC_CATEGORY_LL;
  return is_narrow ? 0.78 : 1.05;
}

// A character with its accents.
struct Glyph {
  std::string bytes;
  double width = 0;
  bool right_to_left = false;
};

std::vector<Glyph> GlyphsOf(std::string_view text) {
  std::vector<Glyph> glyphs;
  while (!text.empty()) {
    int32_t code = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &code);
    Glyph glyph{"\uFFFD", 1.05};
    if (length > 0 && utf8proc_category(code) == UTF8PROC_CATEGORY_CC) {
      glyph = {" ", WidthOfCode(' ')};
    } else if (length > 0 && code != 0xFFFE && code != 0xFFFF) {
      const auto direction = utf8proc_get_property(code)->bidi_class;
      glyph = {std::string(text.substr(0, length)), WidthOfCode(code),
               direction == UTF8PROC_BIDI_CLASS_R || direction == UTF8PROC_BIDI_CLASS_AL};
    }
    text.remove_prefix(length > 0 ? length : 1);
    if (glyph.width == 0 && !glyphs.empty()) {
      glyphs.back().bytes += glyph.bytes;
    } else {
      glyphs.push_back(glyph);
    }
  }
  return glyphs;
}

// The length of the whole words with which both begin.
size_t SharedStem(std::string_view a, std::string_view b) {
  const size_t shared = std::ranges::mismatch(a, b).in1 - a.begin();
  return a.substr(0, shared).find_last_of(" _.-") + 1;
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  for (const Glyph& glyph : GlyphsOf(text)) printable += glyph.bytes;
  return printable;
}

std::string InLine(const std::string& text) {
  for (const Glyph& glyph : GlyphsOf(text)) {
    if (glyph.right_to_left) return text + "\u200E";
  }
  return text;
}

double TextWidth(std::string_view text, double size) {
  double width = 0;
  for (const Glyph& glyph : GlyphsOf(text)) width += glyph.width;
  return width * size;
}

std::string Shortened(std::string_view text, double size, double width) {
  if (TextWidth(text, size) <= width) return Printable(text);
  const std::vector<Glyph> glyphs = GlyphsOf(text);
  // Names of items often differ only at the end, so two fifths of the room go to that.
  const double room = width / size - TextWidth("…", 1);
  double used = 0;
  std::string start;
  size_t first = 0;
  for (; first < glyphs.size() && used + glyphs[first].width <= 0.6 * room; ++first) {
    used += glyphs[first].width;
    start += glyphs[first].bytes;
  }
  std::string end;
  for (size_t g = glyphs.size(); g > first && used + glyphs[g - 1].width <= room; --g) {
    used += glyphs[g - 1].width;
    end.insert(0, glyphs[g - 1].bytes);
  }
  return start + "…" + end;
}

std::vector<std::string> ShortNames(std::span<const std::string> names, double size, double width) {
  std::vector<std::string> labels;
  std::map<std::string, std::vector<std::string>> alike;
  for (const std::string& name : names)
    alike[labels.emplace_back(Shortened(name, size, width))].push_back(name);
  for (auto& entry : alike) std::ranges::sort(entry.second);
  std::map<std::string, size_t> uses;
  for (size_t i = 0; i < names.size(); ++i) {
    const std::vector<std::string>& names_alike = alike[labels[i]];
    if (const size_t stem = SharedStem(names_alike.front(), names_alike.back());
        names_alike.size() > 1 && stem > 0)
      labels[i] = Shortened("…" + names[i].substr(stem), size, width);
    ++uses[labels[i]];
  }
  for (size_t i = 0; i < names.size(); ++i) {
    if (uses[labels[i]] == 1) continue;
    const std::string number = fmt::format(" #{}", i + 1);
    labels[i] = Shortened(names[i], size, width - TextWidth(number, size)) + number;
  }
  return labels;
}

}  // namespace boltzlab
