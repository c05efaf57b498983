#include "core/io/value.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/io/records.h"

namespace boltzlab {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

constexpr std::string_view kMarkers = "na,n/a,#n/a,<na>,nan,null,#null!,\\n,?,.";

constexpr auto kAbbreviations =
    std::to_array<Pair>({{"n", "no"}, {"y", "yes"}, {"f", "false"}, {"t", "true"}});

constexpr auto kFalseAndTrue = std::to_array<Pair>({{"0", "1"},
                                                    {"-1", "1"},
                                                    {"no", "yes"},
                                                    {"false", "true"},
                                                    {"-", "+"},
                                                    {"off", "on"},
                                                    {"absent", "present"},
                                                    {"negative", "positive"},
                                                    {"neg", "pos"},
                                                    {"unchecked", "checked"},
                                                    {"incorrect", "correct"},
                                                    {"disagree", "agree"},
                                                    {"nay", "yea"},
                                                    {"nay", "aye"},
                                                    {"nein", "ja"},
                                                    {"non", "oui"},
                                                    {"falsch", "wahr"},
                                                    {"faux", "vrai"}});

// Whether its comma could as well set off thousands as be a decimal mark.
bool MayGroupThousands(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number.size() == comma + 4 && !number.starts_with('0');
}

std::optional<Value> AsNumberValue(std::string text) {
  if (text.starts_with("−")) text = ReplaceAll(text, "−", "-");
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  const std::string doubtful = MayGroupThousands(text) ? text : "";
  std::ranges::replace(text, ',', '.');
  const std::optional<double> parsed = ParseNumber(text);
  if (!parsed || !std::isfinite(*parsed)) return std::nullopt;
  const double number = *parsed + 0.0;  // Not -0.
  return Value{doubtful.empty() ? fmt::format("{}", number) : doubtful, number};
}

}  // namespace

std::optional<bool> Value::truth() const {
  for (const auto& [no, yes] : kFalseAndTrue) {
    if (key == no || key == yes) return key == yes;
  }
  return std::nullopt;
}

std::string Value::opposite() const {
  for (const auto& [no, yes] : kFalseAndTrue) {
    if (key == no || key == yes) return std::string(key == yes ? no : yes);
  }
  return "";
}

Value ValueOf(std::string_view cell) {
  if (cell.size() == 1 && cell[0] >= '0' && cell[0] <= '9')
    return {std::string(cell), cell[0] - '0'};
  std::string key = Folded(CleanText(cell));
  if (key.size() > 2 && key.front() == '\'' && key.back() == '\'')
    key = key.substr(1, key.size() - 2);
  if (std::optional<Value> number = AsNumberValue(key)) return *std::move(number);
  if (IsListed(key, kMarkers)) return {};
  for (const auto& [letter, word] : kAbbreviations) {
    if (key == letter) key = word;
  }
  return {key};
}

std::string KeyOf(std::string_view cell) {
  Value value = ValueOf(cell);
  return value.missing() ? Folded(CleanText(cell)) : std::move(value.key);
}

bool IsMarker(std::string_view cell) { return ValueOf(cell).missing() && !CleanText(cell).empty(); }

bool IsListed(std::string_view word, std::string_view list) {
  for (size_t start = 0; start < list.size();) {
    const size_t end = std::min(list.find(',', start), list.size());
    if (list.substr(start, end - start) == word) return true;
    start = end + 1;
  }
  return false;
}

std::string LabelKey(std::string_view cell) {
  constexpr double kExactBelow = 1e15;
  Value value = ValueOf(cell);
  return std::abs(value.number.value_or(0)) < kExactBelow ? std::move(value.key) : CleanText(cell);
}

std::string CleanText(std::string_view cell) {
  if (cell.find("\u00A0") == std::string_view::npos)
    return std::string(WithoutFormulaGuard(Trim(cell)));
  return CleanText(ReplaceAll(std::string(cell), "\u00A0", " "));
}

std::string Folded(std::string text) {
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) {
    const std::unique_ptr<uint8_t, void (*)(void*)> folded(
        utf8proc_NFKC_Casefold(reinterpret_cast<const uint8_t*>(text.c_str())), std::free);
    if (folded) return std::string(Trim(reinterpret_cast<const char*>(folded.get())));
  }
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return text;
}

std::string LettersOf(const std::string& name) {
  std::string letters = Folded(name);
  std::erase_if(letters, [](char letter) {
    return std::string_view(" ._-").find(letter) != std::string_view::npos;
  });
  return letters;
}

std::string Quote(std::string_view text) {
  size_t end = 60;
  if (text.size() <= end) return fmt::format("'{}'", text);
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // Not inside a character.
  return fmt::format("'{}...'", text.substr(0, end));
}

std::string QuoteSome(std::span<const std::string> texts, size_t most) {
  std::vector<std::string> quoted;
  for (const std::string& text : texts.first(std::min(most, texts.size()))) {
    quoted.push_back(Quote(text));
  }
  const size_t more = texts.size() - quoted.size();
  return Join(quoted, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

std::string Count(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace boltzlab
