#include "core/io/column_choice.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/base/text.h"
#include "core/io/column_names.h"
#include "core/io/records.h"
#include "core/io/refusal.h"
#include "core/io/vocabulary.h"

namespace boltzlab {
namespace {

std::vector<std::string> MadeDistinct(std::vector<std::string> names, Diagnostics& diagnostics) {
  std::set<std::string> taken(names.begin(), names.end());
  std::map<std::string, size_t> uses;
  std::vector<std::string> renamed;
  for (size_t c = 0; c < names.size(); ++c) {
    const bool unnamed = names[c].empty();
    if (!unnamed && ++uses[names[c]] == 1) continue;
    const std::string base = unnamed ? DefaultName(c) : names[c];
    names[c] = base;
    for (size_t copy = std::max<size_t>(2, uses[base]); !taken.insert(names[c]).second; ++copy)
      names[c] = fmt::format("{}.{}", base, copy);
    if (!unnamed) renamed.push_back(names[c]);
  }
  if (!renamed.empty())
    diagnostics.push_back(Note("repeated-name", "repeated names became " + QuoteSome(renamed)));
  return names;
}

void CheckVariables(const std::string& source, size_t count, const Limits& limits) {
  if (count == 0) throw InputError("{}: no column is left", source);
  if (count <= limits.variables) return;
  RefuseAt("", "too-wide",
           fmt::format("{} has more variables than the limit of {}", source, limits.variables),
           {{"columns", "", "to choose some"},
            {"transpose", "", "if, and only if, each row is a variable"}});
}

Column ColumnOf(size_t position, const Variable& expected) {
  return {.position = position, .name = expected.name, .wanted = true, .fixed = expected.coding};
}

bool MayLack(const Variable& variable, const ReadOptions& options) {
  return std::ranges::count(options.may_lack, variable.name) > 0;
}

void MatchByPosition(const std::string& source, std::span<const size_t> columns,
                     const ReadOptions& options, ColumnChoice& choice) {
  std::vector<Variable> expected = options.expected;
  if (columns.size() < expected.size())
    std::erase_if(expected, [&](const Variable& variable) { return MayLack(variable, options); });
  if (columns.size() != expected.size()) {
    throw InputError("{} has {} where {} are needed, and no names to match them by", source,
                     Count(columns.size(), "column"), expected.size());
  }
  choice.diagnostics.push_back(
      Note("matched-by-position", "columns are matched by position, for want of names"));
  for (size_t i = 0; i < expected.size(); ++i)
    choice.variables.push_back(ColumnOf(columns[i], expected[i]));
}

// Finds the expected variables among the `offered` columns: by name, or by position if the file or
// the model has no names of its own.
void MatchExpected(const std::string& source, const ColumnNames& names, bool file_has_names,
                   std::span<const size_t> offered, const ReadOptions& options,
                   ColumnChoice& choice) {
  std::set<size_t> unused(offered.begin(), offered.end());
  std::vector<Column> matched;
  std::vector<std::string> absent;
  for (const Variable& variable : options.expected) {
    const std::optional<size_t> position = names.Find(variable.name);
    if (position && unused.erase(*position) > 0) {
      matched.push_back(ColumnOf(*position, variable));
    } else if (!MayLack(variable, options)) {
      absent.push_back(variable.name);
    }
  }
  const bool part_will_do = options.partial && file_has_names && !matched.empty();
  if (!absent.empty() && !part_will_do) {
    const auto is_unnamed = [](const Variable& variable) {
      return variable.name.starts_with('V') && ParseNumber(variable.name.substr(1));
    };
    // A file that has some of V1, V2, ... means them.
    if (!file_has_names || (matched.empty() && std::ranges::all_of(options.expected, is_unnamed)))
      return MatchByPosition(source, offered, options, choice);
    throw InputError("{}: the column {} is needed, but is left out", source,
                     Quote(names[names.Get(absent[0])]));
  }
  std::set<std::string> absent_letters;
  for (const std::string& name : absent) absent_letters.insert(LettersOf(name));
  std::vector<std::string> unneeded;
  for (const size_t c : unused) {
    unneeded.push_back(names[c]);
    if (!absent_letters.contains(LettersOf(names[c]))) continue;
    RefuseAt(source, "bad-input",
             fmt::format("the column {} is nearly a variable's name; spell it as the model does",
                         Quote(names[c])),
             {{"drop", "", "if it is something else"}});
  }
  // If a variable is absent, one of these may be that variable under another name.
  if (!unneeded.empty()) {
    choice.diagnostics.push_back((absent.empty() ? Note : Warning)(
        "unneeded-column", "columns that are not needed: " + QuoteSome(unneeded), {}));
  }
  choice.variables = std::move(matched);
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

std::vector<DeclaredValue> DeclaredValuesOf(const ReadOptions& options, const ColumnNames& names) {
  std::vector<DeclaredValue> named;
  for (const std::string& text : options.missing_labels) {
    const auto [position, list] = names.SplitAssignment(text);
    // With '=', it is a label such as "9=Refused", or is for a column that is not there.
    const bool whole = !position && list.find('=') != std::string::npos;
    for (const std::string& value : whole ? std::vector{list} : ValuesIn(list))
      named.push_back({"na", value, position});
  }
  for (const bool one : {false, true}) {
    for (const std::string& text : one ? options.one : options.zero) {
      const auto [position, label] = names.SplitAssignment(text);
      named.push_back({one ? "one" : "zero", label, position});
    }
  }
  return named;
}

// Adds what a fixed coding says of the values. If the options say otherwise, they are ignored.
void AddFixedCoding(const Coding& coding, Column& column) {
  ValueRules& rules = column.tally.rules;
  std::array<ValueRules::Spellings, 2> fixed;
  for (const size_t side : {0, 1}) {
    std::vector<std::string> texts = side == 0 ? coding.also_zero : coding.also_one;
    if (!coding.threshold) texts.push_back(side == 0 ? coding.zero : coding.one);
    for (const std::string& text : texts) {
      fixed[side].emplace(KeyOf(text), text);
      if (rules.sides[1 - side].contains(KeyOf(text))) column.contradicted = true;
    }
  }
  if (column.contradicted) rules.sides = {};
  for (const size_t side : {0, 1}) rules.sides[side].merge(fixed[side]);
  for (const std::string& text : coding.missing) rules.missing.insert(KeyOf(text));
  rules.threshold = coding.threshold;
}

// Sets the rules of a column's tally. `c` is the position by which `named` knows it.
void SetRules(size_t c, std::span<const DeclaredValue> named, std::optional<double> own_threshold,
              const ReadOptions& options, Column& column) {
  column.has_own_sides = std::ranges::any_of(
      named, [&](const DeclaredValue& value) { return value.position == c && value.is_label(); });
  column.wanted = column.wanted || column.has_own_sides || own_threshold;
  if (own_threshold && !column.fixed) column.fixed = Coding{.threshold = own_threshold};
  ValueRules& rules = column.tally.rules;
  if (!column.has_own_sides) rules.threshold = options.threshold;
  rules.may_be_ids = column.position == 0 || NamesIds(column.name, false);
  for (const DeclaredValue& value : named) {
    if (value.position ? value.position != c : column.has_own_sides && value.is_label()) continue;
    if (value.option == "na") {
      rules.missing.insert(KeyOf(value.text));
    } else {
      rules.sides[value.option == "one" ? 1 : 0].emplace(KeyOf(value.text), CleanText(value.text));
    }
  }
  if (column.fixed) AddFixedCoding(*column.fixed, column);
}

}  // namespace

std::vector<Column*> ColumnChoice::All() {
  std::vector<Column*> all;
  if (weights) all.push_back(&*weights);
  for (Column& column : labels) all.push_back(&column);
  for (Column& column : variables) all.push_back(&column);
  return all;
}

ColumnChoice ChooseColumns(const std::string& source, std::vector<std::string> given,
                           const ReadOptions& options) {
  ColumnChoice choice;
  const bool file_has_names = !std::ranges::all_of(given, &std::string::empty);
  const ColumnNames names(source, MadeDistinct(given, choice.diagnostics));
  std::vector<bool> taken(given.size());
  const auto set_apart = [&](const std::string& item, Column::Role role) {
    const size_t c = names.ResolveOne(item);
    taken[c] = true;
    return Column{.position = c, .role = role, .name = names[c]};
  };
  if (!options.weights.empty()) choice.weights = set_apart(options.weights, Column::Role::kWeights);
  std::vector<std::string> labels = options.label_columns;
  if (!options.cluster.empty()) labels.push_back(options.cluster);
  for (const std::string& item : labels)
    choice.labels.push_back(set_apart(item, Column::Role::kLabels));
  for (const size_t c : names.Resolve(options.drop)) taken[c] = true;
  std::vector<size_t> positions = names.Resolve(options.columns);
  if (positions.empty()) {
    positions.resize(given.size());
    std::iota(positions.begin(), positions.end(), 0);
  }
  std::vector<size_t> offered;
  for (const size_t c : positions) {
    if (!taken[c]) offered.push_back(c);
    taken[c] = true;
  }
  if (options.expected.empty()) {
    CheckVariables(source, offered.size(), options.limits);
    for (const size_t c : offered)
      choice.variables.push_back(
          {.position = c, .name = names[c], .wanted = !options.columns.empty()});
  } else {
    MatchExpected(source, names, file_has_names, offered, options, choice);
    CheckVariables(source, choice.variables.size(), options.limits);
  }

  std::vector<std::optional<double>> thresholds(given.size());
  for (const auto& [name, threshold] : options.thresholds) thresholds[names.Get(name)] = threshold;
  choice.named = DeclaredValuesOf(options, names);
  for (Column* column : choice.All()) {
    const size_t c = column->position;
    column->padding = given[c].empty() && (file_has_names || c + 1 == given.size());
    if (column->role != Column::Role::kWeights)
      SetRules(c, choice.named, thresholds[c], options, *column);
  }
  return choice;
}

Column ChooseAlone(const std::string& source, size_t position, const std::string& name,
                   const ReadOptions& options) {
  CheckVariables(source, position + 1, options.limits);
  Column column{.position = position, .name = name.empty() ? DefaultName(position) : name};
  auto expected = std::ranges::find(options.expected, column.name, &Variable::name);
  if (expected == options.expected.end() && name.empty() && position < options.expected.size())
    expected = options.expected.begin() + static_cast<ptrdiff_t>(position);
  if (expected != options.expected.end()) column.fixed = expected->coding;
  const ColumnNames names(source, {column.name});
  std::optional<double> own_threshold;
  for (const auto& [other, threshold] : options.thresholds) {
    if (names.Find(other)) own_threshold = threshold;
  }
  SetRules(0, DeclaredValuesOf(options, names), own_threshold, options, column);
  return column;
}

std::set<std::string> MissingKeysOf(const ReadOptions& options) {
  std::set<std::string> keys;
  for (const std::string& text : options.missing_labels) {
    keys.insert(KeyOf(text));
    for (const std::string& value : ValuesIn(text.substr(text.rfind('=') + 1)))
      keys.insert(KeyOf(value));
  }
  keys.erase("");
  return keys;
}

}  // namespace boltzlab
