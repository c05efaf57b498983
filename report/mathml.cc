#include "report/mathml.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "core/base/check.h"
#include "core/base/text.h"

namespace boltzlab {
namespace {

// Each of these functions takes what it reads off the front of `tex`.
std::string_view TakeWhile(std::string_view& tex, std::string_view letters) {
  const size_t length = std::min(tex.find_first_not_of(letters), tex.size());
  return std::exchange(tex, tex.substr(length)).substr(0, length);
}

std::string TakeRow(std::string_view& tex);

std::string TakeAtom(std::string_view& tex) {
  static const std::map<std::string_view, std::string_view> kSymbols = {
      {"le", "<mo>≤</mo>"},    {"sum", "<mo>∑</mo>"}, {"sup", "<mo>sup</mo>"},
      {"theta", "<mi>θ</mi>"}, {"rho", "<mi>ρ</mi>"}, {"ln", "<mo rspace='0.17em'>ln</mo>"},
      {"pm", "<mo>±</mo>"}};
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  TakeWhile(tex, " ");
  Require(!tex.empty(), "a formula ends early");
  if (std::isdigit(tex[0]) != 0) return fmt::format("<mn>{}</mn>", TakeWhile(tex, "0123456789."));
  const char first = std::exchange(tex, tex.substr(1))[0];
  if (std::isalpha(first) != 0) return fmt::format("<mi>{}</mi>", first);
  if (first == '{') return TakeRow(tex);
  if (first != '\\') {
    return fmt::format("<mo stretchy='false'>{}</mo>",
                       first == '-' ? "−" : EscapeMarkup({&first, 1}));
  }
  const std::string_view command = TakeWhile(tex, kLetters);
  if (command == "sqrt") return "<msqrt>" + TakeAtom(tex) + "</msqrt>";
  if (command == "mathrm") return ReplaceAll(TakeAtom(tex), "<mi>", "<mi mathvariant='normal'>");
  if (command == "frac") {
    const std::string numerator = TakeAtom(tex);
    return "<mfrac>" + numerator + TakeAtom(tex) + "</mfrac>";
  }
  Require(kSymbols.contains(command), "a formula has the unknown command \\{}", command);
  return std::string(kSymbols.at(command));
}

// Up to the end of the group, or of the formula.
std::string TakeRow(std::string_view& tex) {
  std::string row;
  for (TakeWhile(tex, " "); !tex.empty() && tex[0] != '}'; TakeWhile(tex, " ")) {
    std::string atom = TakeAtom(tex);
    const bool takes_limits = atom == "<mo>∑</mo>" || atom == "<mo>sup</mo>";
    while (tex.starts_with('_') || tex.starts_with('^')) {
      const bool is_low = std::exchange(tex, tex.substr(1))[0] == '_';
      const char* tag = !is_low ? "msup" : takes_limits ? "munder" : "msub";
      atom = fmt::format("<{0}>{1}{2}</{0}>", tag, atom, TakeAtom(tex));
    }
    row += atom;
  }
  if (!tex.empty()) tex.remove_prefix(1);
  return "<mrow>" + row + "</mrow>";
}

}  // namespace

std::string ToMathMl(std::string_view tex) { return TakeRow(tex); }

}  // namespace boltzlab
