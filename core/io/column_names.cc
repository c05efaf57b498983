#include "core/io/column_names.h"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

std::optional<size_t> ParsePosition(std::string_view text) {
  size_t position = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), position);
  return error == std::errc() && stop == text.end() ? std::optional(position) : std::nullopt;
}

}  // namespace

std::string DefaultName(size_t position) { return fmt::format("V{}", position + 1); }

ColumnNames::ColumnNames(std::string source, std::vector<std::string> names)
    : source_(std::move(source)), names_(std::move(names)) {
  for (size_t c = 0; c < names_.size(); ++c) by_folded_name_[Folded(names_[c])].push_back(c);
}

std::optional<size_t> ColumnNames::Find(const std::string& name) const {
  const auto found = by_folded_name_.find(Folded(name));
  if (found == by_folded_name_.end()) return std::nullopt;
  for (const size_t c : found->second) {
    if (names_[c] == name || found->second.size() == 1) return c;
  }
  return std::nullopt;
}

size_t ColumnNames::Get(const std::string& name) const {
  constexpr size_t kEnoughLetters = 100;
  if (const std::optional<size_t> position = Find(name)) return *position;
  throw InputError("{} has no column {}; the nearest is {}", source_, Quote(name),
                   Quote(Nearest(name.substr(0, kEnoughLetters), names_)));
}

std::vector<size_t> ColumnNames::Resolve(std::span<const std::string> lists) const {
  std::vector<size_t> positions;
  for (const std::string& list : lists) {
    for (const std::string& item : Find(list) ? std::vector{list} : Split(list, ','))
      std::ranges::copy(PositionsOf(std::string(Trim(item))), std::back_inserter(positions));
  }
  return positions;
}

size_t ColumnNames::ResolveOne(const std::string& item) const {
  const std::vector<size_t> positions = PositionsOf(std::string(Trim(item)));
  if (positions.size() > 1)
    throw InputError("{}: {} is more than one column", source_, Quote(item));
  return positions[0];
}

std::pair<std::optional<size_t>, std::string> ColumnNames::SplitAssignment(
    const std::string& text) const {
  for (size_t at = text.find('='); at != std::string::npos; at = text.find('=', at + 1)) {
    if (const std::optional<size_t> named = Find(text.substr(0, at)))
      return {named, text.substr(at + 1)};
  }
  return {std::nullopt, text};
}

std::vector<size_t> ColumnNames::PositionsOf(const std::string& item) const {
  std::vector<size_t> positions;
  if (!Find(item) && item.find_first_of("*?[") != std::string::npos) {
    const std::string pattern = Folded(item);
    for (size_t c = 0; c < names_.size(); ++c) {
      if (fnmatch(pattern.c_str(), Folded(names_[c]).c_str(), 0) == 0) positions.push_back(c);
    }
  }
  if (!positions.empty()) return positions;
  for (auto [c, last] = RangeOf(item); c <= last; ++c) positions.push_back(c);
  return positions;
}

// A name, a position, two positions as in 2-5, or FIRST:LAST, where both may hold ':' themselves.
std::pair<size_t, size_t> ColumnNames::RangeOf(const std::string& item) const {
  if (const std::optional<size_t> named = Find(item)) return {*named, *named};
  for (size_t at = item.find(':'); at != std::string::npos; at = item.find(':', at + 1)) {
    const std::string from(Trim(item.substr(0, at)));
    if (!Find(from) && !ParsePosition(from)) continue;
    const size_t first = RangeOf(from).first;
    const size_t last = RangeOf(std::string(Trim(item.substr(at + 1)))).second;
    if (first <= last) return {first, last};
    throw InputError("{}: in {} the first column comes after the last", source_, Quote(item));
  }
  const std::vector<std::string> ends = Split(item, '-');
  const std::optional<size_t> first = ParsePosition(ends.front());
  const std::optional<size_t> last = ParsePosition(ends.back());
  if (ends.size() > 2 || !first || !last) return {Get(item), Get(item)};
  if (*first < 1 || *first > *last || *last > names_.size())
    throw InputError("{} has columns 1 to {}, not {}", source_, names_.size(), item);
  return {*first - 1, *last - 1};
}

}  // namespace boltzlab
