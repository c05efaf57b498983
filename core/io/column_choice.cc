#include "core/io/column_choice.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <optional>
#include <set>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

void MakeDistinct(std::vector<std::string>& names, Diagnostics& diagnostics) {
  std::set<std::string> taken(names.begin(), names.end());
  std::map<std::string, size_t> uses;
  std::vector<std::string> renamed;
  for (size_t c = 0; c < names.size(); ++c) {
    const bool unnamed = names[c].empty();
    if (!unnamed && ++uses[names[c]] == 1) continue;
    const std::string base = unnamed ? DefaultName(c) : names[c];
    names[c] = base;
    for (size_t copy = std::max<size_t>(2, uses[base]); !taken.insert(names[c]).second; ++copy) {
      names[c] = fmt::format("{}.{}", base, copy);
    }
    if (!unnamed) renamed.push_back(names[c]);
  }
  if (!renamed.empty())
    diagnostics.push_back(Note("repeated-name", "repeated names became " + QuoteSome(renamed)));
}

std::optional<size_t> ParsePosition(std::string_view text) {
  size_t position = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), position);
  return error == std::errc() && stop == text.data() + text.size() ? std::optional(position)
                                                                   : std::nullopt;
}

class Directory {
 public:
  Directory(const std::string& source, std::span<const std::string> names)
      : source_(source), names_(names) {
    for (size_t c = 0; c < names.size(); ++c) by_folded_name_[Folded(names[c])].push_back(c);
  }

  // Letter case counts only where it tells two columns apart.
  std::optional<size_t> Find(const std::string& name) const {
    const auto found = by_folded_name_.find(Folded(name));
    if (found == by_folded_name_.end()) return std::nullopt;
    for (const size_t c : found->second) {
      if (names_[c] == name || found->second.size() == 1) return c;
    }
    return std::nullopt;
  }

  [[noreturn]] void RefuseUnknown(const std::string& name) const {
    constexpr size_t kEnoughLetters = 100;
    throw InputError("{} has no column {}; the nearest is {}", source_, Quote(name),
                     Quote(Nearest(name.substr(0, kEnoughLetters), names_)));
  }

  // The positions that a list of columns stands for.
  std::vector<size_t> Resolve(std::span<const std::string> lists) const {
    std::vector<size_t> positions;
    for (const std::string& list : lists) {
      for (const std::string& item : Find(list) ? std::vector{list} : Split(list, ',')) {
        const auto [first, last] = RangeOf(std::string(Trim(item)));
        for (size_t c = first; c <= last; ++c) positions.push_back(c);
      }
    }
    return positions;
  }

  size_t ResolveOne(const std::string& item) const {
    const auto [first, last] = RangeOf(std::string(Trim(item)));
    if (first != last) throw InputError("{}: {} is more than one column", source_, Quote(item));
    return first;
  }

  // NAME=LABEL, where both may hold '=' themselves; or just a label, if no column is named.
  std::pair<std::optional<size_t>, std::string> SplitAssignment(const std::string& text) const {
    for (size_t at = text.find('='); at != std::string::npos; at = text.find('=', at + 1)) {
      if (const std::optional<size_t> named = Find(text.substr(0, at)))
        return {named, text.substr(at + 1)};
    }
    return {std::nullopt, text};
  }

 private:
  std::pair<size_t, size_t> RangeOf(const std::string& item) const {
    if (const std::optional<size_t> named = Find(item)) return {*named, *named};
    const std::vector<std::string> ends = Split(item, '-');
    const std::optional<size_t> first = ParsePosition(ends.front());
    const std::optional<size_t> last = ParsePosition(ends.back());
    if (ends.size() > 2 || !first || !last) RefuseUnknown(item);
    if (*first < 1 || *first > *last || *last > names_.size()) {
      throw InputError("{} has columns 1 to {}, not {}", source_, names_.size(), item);
    }
    return {*first - 1, *last - 1};
  }

  const std::string& source_;
  std::span<const std::string> names_;
  std::map<std::string, std::vector<size_t>> by_folded_name_;
};

bool HasDefaultName(const Variable& variable) {
  return variable.name.starts_with('V') && ParsePosition(variable.name.substr(1));
}

// By name; or by position, if one side has no names of its own and the counts agree.
std::vector<ChosenColumn> Match(const std::string& source, const Directory& directory,
                                std::span<const ChosenColumn> offered, bool file_has_names,
                                const ReadOptions& options, Diagnostics& diagnostics) {
  const auto may_lack = [&](const Variable& variable) {
    return std::ranges::count(options.may_lack, variable.name) > 0;
  };
  std::map<size_t, std::string> unused;
  for (const ChosenColumn& column : offered) unused[column.position] = column.variable.name;
  std::vector<ChosenColumn> matched;
  const Variable* unmatched = nullptr;
  for (const Variable& variable : options.expected) {
    const std::optional<size_t> position = directory.Find(variable.name);
    if (position && unused.erase(*position) > 0) {
      matched.push_back({*position, variable, true});
    } else if (unmatched == nullptr && !may_lack(variable)) {
      unmatched = &variable;
    }
  }
  if (unmatched == nullptr) {
    std::vector<std::string> names;
    for (const auto& [position, name] : unused) names.push_back(name);
    if (!names.empty())
      diagnostics.push_back(
          Note("unneeded-column", "columns that are not needed: " + QuoteSome(names)));
    return matched;
  }
  // A file that has some of V1, V2, ... means them.
  if (file_has_names &&
      (!matched.empty() || !std::ranges::all_of(options.expected, HasDefaultName))) {
    if (!directory.Find(unmatched->name)) directory.RefuseUnknown(unmatched->name);
    throw InputError("{}: the column {} is needed, but is left out", source,
                     Quote(unmatched->name));
  }
  std::vector<Variable> expected = options.expected;
  if (offered.size() < expected.size()) std::erase_if(expected, may_lack);
  if (offered.size() != expected.size()) {
    throw InputError("{} has {} where {} are needed, and no names to match them by", source,
                     Count(offered.size(), "column"), expected.size());
  }
  diagnostics.push_back(
      Note("matched-by-position", "columns are matched by position, for want of names"));
  matched.clear();
  for (size_t i = 0; i < expected.size(); ++i) {
    matched.push_back({offered[i].position, expected[i], true});
  }
  return matched;
}

// What the options say of single columns, by position.
struct ColumnRules {
  std::map<size_t, Coding> codings;
  std::map<size_t, Sides> sides;
};

ColumnRules RulesOf(const Directory& directory, const ReadOptions& options, Sides& for_any) {
  ColumnRules rules;
  for (const auto& [name, threshold] : options.thresholds) {
    const std::optional<size_t> position = directory.Find(name);
    if (!position) directory.RefuseUnknown(name);
    rules.codings[*position].threshold = threshold;
  }
  for (const bool one : {false, true}) {
    for (const std::string& text : one ? options.one : options.zero) {
      const auto [position, label] = directory.SplitAssignment(text);
      Sides& sides = position ? rules.sides[*position] : for_any;
      (one ? sides.one : sides.zero).push_back(label);
    }
  }
  return rules;
}

}  // namespace

std::string DefaultName(size_t position) { return fmt::format("V{}", position + 1); }

ColumnChoice ChooseColumns(const std::string& source, std::vector<std::string> names,
                           const ReadOptions& options, Diagnostics& diagnostics) {
  const std::vector<std::string> given = names;
  const bool file_has_names = !std::ranges::all_of(names, &std::string::empty);
  MakeDistinct(names, diagnostics);
  const Directory directory(source, names);

  ColumnChoice choice;
  std::vector<bool> done(names.size());
  const auto set_apart = [&](const std::string& item) {
    const size_t c = directory.ResolveOne(item);
    done[c] = true;
    return ChosenColumn{c, {names[c]}};
  };
  if (!options.weights.empty()) choice.weights = set_apart(options.weights);
  for (const std::string& item : options.label_columns) choice.labels.push_back(set_apart(item));
  if (!options.cluster.empty()) choice.labels.push_back(set_apart(options.cluster));
  for (const size_t c : directory.Resolve(options.drop)) done[c] = true;

  std::vector<size_t> positions = directory.Resolve(options.columns);
  if (positions.empty()) {
    positions.resize(names.size());
    std::iota(positions.begin(), positions.end(), 0);
  }
  for (const size_t c : positions) {
    if (!done[c]) choice.variables.push_back({c, {names[c]}, !options.columns.empty()});
    done[c] = true;
  }
  ColumnRules rules = RulesOf(directory, options, choice.sides);
  if (!options.expected.empty()) {
    choice.variables =
        Match(source, directory, choice.variables, file_has_names, options, diagnostics);
  }
  for (ChosenColumn& column : choice.variables) {
    const size_t c = column.position;
    column.wanted = column.wanted || rules.codings.contains(c) || rules.sides.contains(c);
    column.padding = given[c].empty() && (file_has_names || c + 1 == names.size());
    if (rules.sides.contains(c)) column.sides = rules.sides[c];
    if (!column.variable.coding && rules.codings.contains(c))
      column.variable.coding = rules.codings[c];
  }
  return choice;
}

}  // namespace boltzlab
