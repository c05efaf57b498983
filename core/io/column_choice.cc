#include "core/io/column_choice.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <numeric>
#include <optional>
#include <set>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/records.h"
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
        for (const size_t c : PositionsOf(std::string(Trim(item)))) positions.push_back(c);
      }
    }
    return positions;
  }

  size_t ResolveOne(const std::string& item) const {
    const std::vector<size_t> positions = PositionsOf(std::string(Trim(item)));
    if (positions.size() > 1)
      throw InputError("{}: {} is more than one column", source_, Quote(item));
    return positions[0];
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
  std::vector<size_t> PositionsOf(const std::string& item) const {
    std::vector<size_t> positions;
    if (!Find(item) && item.find_first_of("*?[") != std::string::npos) {
      const std::string pattern = Folded(item);
      for (const auto& [name, columns] : by_folded_name_) {
        if (fnmatch(pattern.c_str(), name.c_str(), 0) == 0)
          positions.insert(positions.end(), columns.begin(), columns.end());
      }
      std::ranges::sort(positions);
    }
    if (!positions.empty()) return positions;
    const auto [first, last] = SpanOf(item);
    for (size_t c = first; c <= last; ++c) positions.push_back(c);
    return positions;
  }

  // FIRST:LAST, where both may hold ':' themselves; or what RangeOf takes.
  std::pair<size_t, size_t> SpanOf(const std::string& item) const {
    for (size_t at = item.find(':'); !Find(item) && at != std::string::npos;
         at = item.find(':', at + 1)) {
      const std::string from(Trim(item.substr(0, at)));
      if (!Find(from) && !ParsePosition(from)) continue;
      const size_t first = RangeOf(from).first;
      const size_t last = RangeOf(std::string(Trim(item.substr(at + 1)))).second;
      if (first <= last) return {first, last};
      throw InputError("{}: in {} the first column comes after the last", source_, Quote(item));
    }
    return RangeOf(item);
  }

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
  std::set<std::string> absent;
  for (const Variable& variable : options.expected) {
    const std::optional<size_t> position = directory.Find(variable.name);
    if (position && unused.erase(*position) > 0) {
      matched.push_back({*position, variable, true});
    } else if (!may_lack(variable)) {
      if (unmatched == nullptr) unmatched = &variable;
      absent.insert(LettersOf(variable.name));
    }
  }
  if (options.partial && file_has_names && !matched.empty()) {
    unmatched = nullptr;
    for (const auto& [position, name] : unused) {
      if (!absent.contains(LettersOf(name))) continue;
      throw InputError(Diagnostic{
          .code = "bad-input",
          .place = source,
          .message = fmt::format(
              "the column {} is nearly a variable's name; spell it as the model does", Quote(name)),
          .remedies = {{"drop", "", "if it is something else"}}});
    }
  }
  if (unmatched == nullptr) {
    std::vector<std::string> names;
    for (const auto& [position, name] : unused) names.push_back(name);
    if (!names.empty())
      diagnostics.push_back(
          Note("unneeded-column", "columns that are not needed: " + QuoteSome(names)));
    // One of them may be a variable under another name.
    if (!names.empty() && !absent.empty()) diagnostics.back().severity = Severity::kWarning;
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

// The values of "8,9". A comma before a space belongs to a label such as "No, never".
std::vector<std::string> ValuesIn(std::string list) {
  const auto is_number = [](const std::string& item) { return ValueOf(item).number.has_value(); };
  const bool prose = list.find(", ") != std::string::npos && !list.starts_with('"');
  if (prose && !std::ranges::all_of(Split(list, ','), is_number)) return {list};
  std::vector<std::string_view> cells;
  SplitCells(list, Separator::kComma, cells);
  std::erase(cells, "");
  return {cells.begin(), cells.end()};
}

void AddNew(std::vector<std::string>& list, const std::vector<std::string>& more) {
  for (const std::string& item : more) {
    if (std::ranges::count(list, item) == 0) list.push_back(item);
  }
}

// What the options say of the cells of any column, and of single ones.
class ColumnRules {
 public:
  ColumnRules(const Directory& directory, const ReadOptions& options) {
    for (const auto& [name, threshold] : options.thresholds) {
      if (const std::optional<size_t> position = directory.Find(name))
        thresholds_[*position] = threshold;
    }
    for (const std::string& text : options.missing_labels) {
      const auto [position, list] = directory.SplitAssignment(text);
      // With '=', it is a label such as "9=Refused", or is for a column that is not there.
      const bool whole = !position && list.find('=') != std::string::npos;
      for (const std::string& value : whole ? std::vector{list} : ValuesIn(list))
        declared_.push_back({"na", value, position});
    }
    for (const bool one : {false, true}) {
      for (const std::string& text : one ? options.one : options.zero) {
        const auto [position, label] = directory.SplitAssignment(text);
        if (IsMarker(label)) {
          declared_.push_back({one ? "one" : "zero", label, position});
        } else {
          (position ? sides_[*position] : for_any_)[one].push_back(label);
        }
      }
    }
  }

  const Sides& for_any() const { return for_any_; }
  const std::vector<DeclaredValue>& declared() const { return declared_; }

  // `c` is its position in the directory.
  void Apply(size_t c, ChosenColumn& column) const {
    std::optional<Coding>& coding = column.variable.coding;
    column.wanted = column.wanted || thresholds_.contains(c) || sides_.contains(c);
    if (sides_.contains(c)) column.sides = sides_.at(c);
    CellRules& rules = column.rules;
    rules.sides = column.sides.empty() ? for_any_ : column.sides;
    rules.may_be_ids = column.position == 0 || NamedLikeAnIdentifier(column, true);
    for (const auto& [option, text, position] : declared_) {
      if (position.value_or(c) != c) continue;
      if (option == "na") AddNew(rules.missing_keys, {KeyOf(text)});
      if (option != "na") rules.sides[option == "one"].push_back(text);
    }
    if (coding) {
      AddCoding(*coding, column);
    } else if (thresholds_.contains(c)) {
      coding = Coding{.threshold = thresholds_.at(c)};
    }
  }

 private:
  static void AddCoding(const Coding& coding, ChosenColumn& column) {
    Sides fixed{coding.also_zero, coding.also_one};
    if (!coding.threshold) {
      fixed.zero.push_back(coding.zero);
      fixed.one.push_back(coding.one);
    }
    Sides& named = column.rules.sides;
    for (const bool side : {false, true}) {
      const std::vector<std::string> opposed = KeysOf(fixed[!side]);
      for (const std::string& key : KeysOf(named[side]))
        column.contradicted = column.contradicted || std::ranges::count(opposed, key) > 0;
    }
    if (column.contradicted) named = {};
    for (const bool side : {false, true}) AddNew(named[side], fixed[side]);
    AddNew(column.rules.missing_keys, KeysOf(coding.missing));
  }

  std::map<size_t, double> thresholds_;
  std::map<size_t, Sides> sides_;
  Sides for_any_;
  std::vector<DeclaredValue> declared_;
};

}  // namespace

bool NamedLikeAnIdentifier(const ChosenColumn& column, bool loosely) {
  constexpr auto kLeadingNames = std::to_array<std::string_view>(
      {"#", "index", "row", "name", "case", "subject", "participant", "respondent", "unnamed: 0"});
  constexpr auto kUnits =
      std::to_array<std::string_view>({"subj", "participant", "respondent", "patient", "person",
                                       "student", "user", "pid", "uid", "household", "family"});
  const std::string& spelled = column.variable.name;
  const std::string name = Folded(spelled);
  const std::string letters = LettersOf(spelled);
  const auto opens = [&](std::string_view unit) {
    const std::string_view rest =
        std::string_view(letters).substr(std::min(unit.size(), letters.size()));
    constexpr auto kEndings = std::to_array<std::string_view>(
        {"", "ect", "id", "ectid", "no", "nr", "num", "number", "code"});
    return letters.starts_with(unit) && std::ranges::count(kEndings, rest) > 0;
  };
  // The ID of "PatientID" follows a small letter, and that of "COVID" does not.
  const bool camel = spelled.size() > 2 && (spelled.ends_with("ID") || spelled.ends_with("Id")) &&
                     spelled[spelled.size() - 3] >= 'a' && spelled[spelled.size() - 3] <= 'z';
  return name == "id" || name.ends_with("_id") || name.ends_with(" id") || name.ends_with(".id") ||
         camel || (column.position == 0 && std::ranges::count(kLeadingNames, name) > 0) ||
         (loosely && (name.starts_with("id_") || std::ranges::any_of(kUnits, opens)));
}

std::vector<std::string> MissingKeysOf(const ReadOptions& options) {
  std::vector<std::string> keys = KeysOf(options.missing_labels);
  for (const std::string& text : options.missing_labels)
    AddNew(keys, KeysOf(ValuesIn(text.substr(text.rfind('=') + 1))));
  std::erase(keys, "");
  return keys;
}

ChosenColumn ChooseAlone(size_t position, const std::string& name, const ReadOptions& options) {
  ChosenColumn column{position, {name.empty() ? DefaultName(position) : name}};
  auto expected = std::ranges::find(options.expected, column.variable.name, &Variable::name);
  if (expected == options.expected.end() && name.empty() && position < options.expected.size())
    expected = options.expected.begin() + static_cast<ptrdiff_t>(position);
  if (expected != options.expected.end()) column.variable.coding = expected->coding;
  const std::string source;
  ColumnRules(Directory(source, {&column.variable.name, 1}), options).Apply(0, column);
  return column;
}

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
  for (const auto& [name, threshold] : options.thresholds) {
    if (!directory.Find(name)) directory.RefuseUnknown(name);
  }
  const ColumnRules rules(directory, options);
  choice.sides = rules.for_any();
  choice.declared = rules.declared();
  for (ChosenColumn& column : choice.labels) rules.Apply(column.position, column);
  if (!options.expected.empty()) {
    choice.variables =
        Match(source, directory, choice.variables, file_has_names, options, diagnostics);
  }
  for (ChosenColumn& column : choice.variables) {
    const size_t c = column.position;
    column.padding = given[c].empty() && (file_has_names || c + 1 == names.size());
    rules.Apply(c, column);
  }
  return choice;
}

}  // namespace boltzlab
