#include "core/io/model_formats.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/export.h"
#include "core/io/records.h"
#include "core/io/side_file.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

// A model's exponent, which is minus its energy, as a sum of terms.
struct Terms {
  std::vector<Variable> units;
  bool spins = false;  // Whether the units are -1 or +1, rather than 0 or 1.
  double constant = 0;
  std::map<Edge, double> values;  // That from a unit to itself multiplies the unit alone.

  // Returns whether it is the first term of these units.
  bool Add(size_t a, size_t b, double value) {
    Require(std::max(a, b) < units.size(), "a term joins units {} and {} of {}", a, b,
            units.size());
    const auto [term, first] = values.try_emplace(
        Edge{static_cast<uint32_t>(std::min(a, b)), static_cast<uint32_t>(std::max(a, b))});
    term->second += value;
    return first;
  }
};

// The last `hidden` units are hidden ones.
NamedModel ModelOfTerms(Terms terms, const std::string& source, size_t hidden = 0) {
  std::vector<Variable>& units = terms.units;
  if (units.empty() || units.size() > kMaxModelVariables) {
    throw InputError("{} has {}, and needs 1 to {}", source, Count(units.size(), "variable"),
                     kMaxModelVariables);
  }
  std::set<std::string> names;
  for (auto& [name, coding] : units) {
    if (name.empty()) name = fmt::format("V{}", names.size() + 1);
    if (!names.insert(name).second) throw InputError("{} names {} twice", source, Quote(name));
    if (terms.spins && !coding) coding = Coding{"-1", "1"};
  }
  std::vector<Edge> edges;
  for (const auto& [edge, value] : terms.values) {
    if (edge.a != edge.b) edges.push_back(edge);
  }
  NamedModel model{.machine = {units.size() - hidden, hidden, edges}, .constant = terms.constant};
  const std::span<double> biases = model.machine.biases();
  // A spin is 2 s - 1.
  for (size_t e = 0; const auto& [edge, value] : terms.values) {
    if (edge.a == edge.b) biases[edge.a] += terms.spins ? 2 * value : value;
    if (edge.a != edge.b) model.machine.weights()[e++] = terms.spins ? 4 * value : value;
    if (terms.spins) model.constant += edge.a == edge.b ? -value : value;
    if (!terms.spins || edge.a == edge.b) continue;
    for (const uint32_t unit : {edge.a, edge.b}) biases[unit] -= 2 * value;
  }
  for (size_t k = 0; const double parameter : model.machine.parameters()) {
    if (std::isnan(parameter) || std::abs(parameter) > kLargestParameter) {
      const Variable& unit = units[k < units.size() ? k : edges[k - units.size()].a];
      throw InputError("{}: a parameter of {} is {} in 0/1 coding, and must be within ±{}", source,
                       Quote(unit.name), parameter, kLargestParameter);
    }
    ++k;
  }
  if (!std::isfinite(model.constant)) throw InputError("{}: the constant is not finite", source);
  units.resize(units.size() - hidden);
  model.variables = std::move(units);
  return model;
}

// How many of the last units have the names that SpinsAsCsv gives to hidden ones.
size_t TrailingHiddenUnits(std::span<const Variable> units) {
  size_t hidden = 0;
  for (const Variable& unit : units.subspan(std::min<size_t>(1, units.size()))) {
    const std::string stem = unit.name.substr(0, unit.name.find_last_not_of('_') + 1);
    hidden = stem == fmt::format("hidden{}", hidden + 1) ? hidden + 1 : stem == "hidden1" ? 1 : 0;
  }
  return hidden <= kMaxHiddenUnits ? hidden : 0;
}

// Of a comment such as "c offset 5", "c Offset: 5" or "c offset=5".
std::optional<double> OffsetIn(std::span<const std::string_view> comment) {
  std::string text;
  for (const std::string_view word : comment) text += Folded(std::string(word)) + ' ';
  constexpr std::string_view kKey = "c offset";
  const size_t number = text.find_first_not_of(" :=", kKey.size());
  if (!text.starts_with(kKey) || number == std::string::npos) return std::nullopt;
  return ValueOf(Trim(std::string_view(text).substr(number))).number;
}

// Spins such as s1, s2, ... or 0, 1, ... go by their numbers. Any others stay as they are.
Terms InNumberedOrder(Terms terms) {
  const auto stem = [](const Variable& unit) {
    return unit.name.substr(0, unit.name.find_last_not_of("0123456789") + 1);
  };
  if (std::ranges::adjacent_find(terms.units, std::not_equal_to(), stem) != terms.units.end())
    return terms;
  const auto key = [](const Variable& unit) { return std::pair(unit.name.size(), unit.name); };
  Terms sorted{terms.units, terms.spins, terms.constant};
  std::ranges::sort(sorted.units, {}, key);
  const auto place = [&](size_t i) {
    return std::ranges::lower_bound(sorted.units, key(terms.units[i]), {}, key) -
           sorted.units.begin();
  };
  for (const auto& [edge, value] : terms.values) sorted.Add(place(edge.a), place(edge.b), value);
  return sorted;
}

// Each bias shares a factor with a part of the constant, whose exponential may be too large.
std::string UaiText(const NamedModel& model) {
  constexpr double kLargestLog = 700;
  const auto entry = [&](double log) {
    if (std::abs(log) <= kLargestLog) return std::exp(log);
    throw InputError("a UAI file would need the entry exp({}), which a double cannot hold", log);
  };
  const BoltzmannMachine& machine = model.machine;
  const double share = model.constant / static_cast<double>(machine.units());
  std::string scopes;
  std::string tables;
  for (size_t i = 0; const double bias : machine.biases()) {
    scopes += fmt::format("1 {}\n", i++);
    tables += fmt::format("\n2\n{} {}\n", entry(share), entry(share + bias));
  }
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    scopes += fmt::format("2 {} {}\n", a, b);
    tables += fmt::format("\n4\n1 1 1 {}\n", entry(machine.weights()[e++]));
  }
  return fmt::format("MARKOV\n{}\n{}\n{}\n{}{}", machine.units(),
                     Join(std::vector<std::string>(machine.units(), "2"), " "),
                     machine.parameters().size(), scopes, tables);
}

// The format allows no coupler of 0, and has room for a constant only in a comment.
std::string QuboText(const NamedModel& model) {
  const BoltzmannMachine& machine = model.machine;
  std::string text = model.constant == 0 ? "" : fmt::format("c offset {}\n", -model.constant);
  text += fmt::format("p qubo 0 {0} {0} {1}\n", machine.units(),
                      std::ssize(machine.edges()) - std::ranges::count(machine.weights(), 0.0));
  for (size_t i = 0; const double bias : machine.biases())
    text += fmt::format("{0} {0} {1}\n", i++, 0 - bias);
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    if (const double weight = machine.weights()[e++]; weight != 0)
      text += fmt::format("{} {} {}\n", a, b, -weight);
  }
  return text;
}

}  // namespace

NamedModel ParseUai(std::string_view text, const std::string& name, Diagnostics& /*diagnostics*/) {
  Input input = Input::FromBytes(name, text);
  WordReader words(input, text.size());
  // The tables of a Bayesian network are factors like any others.
  if (!IsListed(Folded(std::string(words.Word("the kind of network"))), "markov,bayes"))
    words.Refuse("the first word must be MARKOV or BAYES");
  Terms terms{std::vector<Variable>(words.Whole("the number of variables", 1, kMaxModelVariables))};
  const size_t count = terms.units.size();
  for (size_t i = 0; i < count; ++i) words.Whole("the number of a variable's levels", 2, 2);
  std::vector<std::vector<size_t>> scopes;
  for (size_t left = words.Whole("the number of factors", 0, UINT32_MAX); left > 0; --left) {
    auto& scope = scopes.emplace_back(words.Whole("the number of a factor's variables", 0, 2));
    for (size_t& unit : scope) unit = words.Whole("a factor's variable", 0, count - 1);
    if (scope.size() == 2 && scope[0] == scope[1]) words.Refuse("a factor has one variable twice");
  }
  for (const std::vector<size_t>& scope : scopes) {
    const size_t size = size_t{1} << scope.size();
    words.Whole("the number of a factor's entries", size, size);
    std::array<double, 4> logs{};  // The last variable of the scope changes fastest.
    for (size_t s = 0; s < size; ++s) {
      const double entry = words.Number("an entry of a factor");
      logs[s] = std::log(entry);
      if (std::isfinite(logs[s])) continue;
      words.Refuse(fmt::format(
          "an entry of a factor is '{}', and must be a number above 0: no state can be ruled out",
          entry));
    }
    terms.constant += logs[0];
    if (!scope.empty()) terms.Add(scope.back(), scope.back(), logs[1] - logs[0]);
    if (scope.size() < 2) continue;
    terms.Add(scope[0], scope[0], logs[2] - logs[0]);
    terms.Add(scope[0], scope[1], logs[3] - logs[2] - logs[1] + logs[0]);
  }
  if (!words.AtEnd()) words.Refuse(Quote(words.Word("")) + " follows the last factor");
  return ModelOfTerms(std::move(terms), name);
}

NamedModel ParseQubo(std::string_view text, const std::string& name, Diagnostics& diagnostics) {
  const std::string decoded = DecodeText(text, "UTF-8");  // A comment may have any encoding.
  Input input = Input::FromBytes(name, decoded);
  WordReader words(input, decoded.size());
  Terms terms;
  std::array<size_t, 2> announced{};  // Nodes, and then couplers.
  std::array<size_t, 2> found{};
  std::set<size_t> used;
  for (; !words.AtEnd(); words.SkipLine()) {
    const std::span<const std::string_view> line = words.RestOfLine();
    if (line[0].find_first_of("cC") == 0) {
      if (const std::optional<double> offset = OffsetIn(line)) terms.constant = -*offset;
    } else if (terms.units.empty()) {
      if (line.size() != 6 || !IsListed(line[0], "p,P") || !IsListed(line[1], "qubo,QUBO"))
        words.Refuse("after the comments must come 'p qubo TOPOLOGY MAXNODES NODES COUPLERS'");
      for (const char* word : {"p", "qubo", "the topology"}) words.Word(word);
      terms.units.resize(words.Whole("the number of nodes in the topology", 1, kMaxModelVariables));
      announced[0] = words.Whole("the number of nodes", 0, terms.units.size());
      announced[1] = words.Whole("the number of couplers", 0, UINT32_MAX);
    } else {
      if (line.size() != 3) words.Refuse("an entry must have two nodes and a number");
      const size_t a = words.Whole("a node", 0, terms.units.size() - 1);
      const size_t b = words.Whole("a node", 0, terms.units.size() - 1);
      const double value = words.Number("the entry");
      if (std::isnan(value) || std::abs(value) > kLargestParameter)
        words.Refuse(
            fmt::format("the entry is {}, and must be within ±{}", value, kLargestParameter));
      if (!terms.Add(a, b, -value)) words.Refuse("an earlier line has an entry for the same nodes");
      ++found[a == b ? 0 : 1];
      used.insert({a, b});
    }
  }
  if (terms.units.empty()) words.Refuse("the file ends before the line 'p qubo'");
  if (found != announced) {
    words.Refuse(fmt::format("the file ends after {} and {}, but its line 'p qubo' has {} and {}",
                             Count(found[0], "node"), Count(found[1], "coupler"), announced[0],
                             announced[1]));
  }
  if (const size_t unused = terms.units.size() - used.size(); unused > 0) {
    diagnostics.push_back(
        Note("unused-nodes", fmt::format("{}: no entry is about {}; each adds ln 2 to ln Z", name,
                                         Count(unused, "node"))));
  }
  return ModelOfTerms(std::move(terms), name);
}

NamedModel ParseSpins(std::string_view text, const std::string& name, Diagnostics& diagnostics) {
  if (const size_t valid = Utf8Length(text); valid < text.size()) {
    throw InputError("{}, line {}: this is not UTF-8 text; save the file as CSV in UTF-8", name,
                     1 + std::ranges::count(text.substr(0, valid), '\n'));
  }
  const auto is_kind = [](const std::string& cell) { return Folded(cell) == "kind"; };
  std::vector<TextRow> rows = ReadSideFile(Input::FromBytes(name, text), "", is_kind);
  const auto header = std::ranges::find_if(
      rows, [&](const TextRow& row) { return std::ranges::any_of(row.cells, is_kind); });
  std::map<std::string, size_t> columns;
  for (size_t c = 0; header != rows.end() && c < header->used; ++c)
    columns.emplace(Folded(header->cells[c]), c);
  for (const char* column : {"kind", "a", "b", "value"}) {
    if (!columns.contains(column)) throw InputError("{}: the header lacks '{}'", name, column);
  }
  const size_t width = header->used;
  rows.erase(rows.begin(), header + 1);
  const auto cell = [&](const TextRow& row, const std::string& column) {
    return columns.contains(column) ? row.Cell(columns[column]) : "";
  };
  // The fields give the units their order, however the rows were sorted.
  std::ranges::stable_partition(
      rows, [&](const TextRow& row) { return Folded(cell(row, "kind")) == "field"; });

  Terms terms{.spins = true};
  std::map<std::string, size_t> index;
  std::vector<std::string> fieldless;
  std::set<char> marks;
  for (const TextRow& row : rows) {
    const auto refuse = [&](const std::string& problem) {
      throw InputError("{}, line {}: {}", name, row.line, problem);
    };
    const std::string kind = Folded(cell(row, "kind"));
    const auto unit = [&](const std::string& column) {
      std::string spin = cell(row, column);
      // Where a column of numbers has empty cells, as 'b' has, pandas writes 7 as 7.0.
      if (kind != "field" && spin.ends_with(".0") && ParseNumber(spin) && !index.contains(spin))
        spin.resize(spin.size() - 2);
      const auto [entry, is_new] = index.emplace(spin, index.size());
      if (!is_new) return entry->second;
      if (entry->first.empty()) refuse(fmt::format("the {} has no name in '{}'", kind, column));
      if (kind != "field") fieldless.push_back(entry->first);
      Variable& variable = terms.units.emplace_back(Variable{entry->first});
      // The file has the label for +1 alone.
      const std::string one = cell(row, column + "_one");
      if (const Value label = ValueOf(one); !label.missing())
        variable.coding = Coding{label.truth() ? label.opposite() : "not " + one, one};
      return entry->second;
    };
    if (row.used > width) refuse("there are more cells than in the header");
    if (!IsListed(kind, "field,coupling,constant"))
      refuse(fmt::format("the kind is {}, and must be field, coupling or constant", Quote(kind)));
    const double value = ValueOf(cell(row, "value")).number.value_or(NAN);
    if (std::isnan(value)) refuse("the value must be a number, not " + Quote(cell(row, "value")));
    if (const size_t mark = cell(row, "value").find_first_of(".,"); mark != std::string::npos) {
      marks.insert(cell(row, "value")[mark]);
      if (marks.size() > 1)
        refuse("the values have both points and commas; leave out any that mark thousands");
    }
    if (kind == "constant") {
      terms.constant += value;
      continue;
    }
    const size_t a = unit("a");
    const size_t b = kind == "field" ? a : unit("b");
    if (kind == "field" && !ValueOf(cell(row, "b")).missing() && cell(row, "b") != cell(row, "a"))
      refuse("a field is of one spin, so 'b' must be empty");
    if (kind == "coupling" && a == b) refuse("a coupling joins a spin to itself");
    if (!terms.Add(a, b, value)) refuse(fmt::format("an earlier line has the same {}", kind));
  }
  if (!fieldless.empty() && fieldless.size() < index.size()) {
    diagnostics.push_back(Note(
        "no-field", fmt::format("{}: the field is taken as 0 for {}", name, QuoteSome(fieldless))));
  }
  if (!fieldless.empty()) terms = InNumberedOrder(std::move(terms));
  const size_t hidden = TrailingHiddenUnits(terms.units);
  if (hidden > 0) {
    diagnostics.push_back(Note("hidden-units", fmt::format("{} has {}, by their names", name,
                                                           Count(hidden, "hidden unit"))));
  }
  return ModelOfTerms(std::move(terms), name, hidden);
}

std::string ModelText(const NamedModel& model, std::string format, const std::string& path,
                      Diagnostics& diagnostics) {
  if (format.empty()) format = Folded(std::filesystem::path(path).extension().string()).erase(0, 1);
  if (format == "spins" || format == "csv") return SpinsAsCsv(model, /*with_constant=*/true);
  if (format != "uai" && format != "qubo") return ToJson(model);
  diagnostics.push_back(Note(
      "names-lost",
      fmt::format(
          "the format numbers the variables from 0, without names{}",
          model.machine.hidden() > 0 ? ", and the hidden units become its last variables" : "")));
  return format == "uai" ? UaiText(model) : QuboText(model);
}

NamedModel IsingModel(const std::vector<std::string>& names, std::span<const double> fields,
                      std::span<const Coefficient> couplings, double offset) {
  Terms terms{.spins = true, .constant = -offset};
  for (const std::string& name : names) terms.units.push_back({std::string(Trim(name))});
  for (size_t i = 0; i < fields.size(); ++i) terms.Add(i, i, fields[i]);
  for (const auto [a, b, value] : couplings) {
    if (a == b) throw InputError("J joins a spin to itself; its diagonal must be 0");
    if (!terms.Add(a, b, value))
      throw InputError("J has a pair twice; give each pair once, or a symmetric matrix");
  }
  return ModelOfTerms(std::move(terms), "the Ising model");
}

NamedModel QuboModel(const std::vector<std::string>& names, std::span<const Coefficient> entries,
                     double offset) {
  Terms terms{.constant = -offset};
  for (const std::string& name : names) terms.units.push_back({std::string(Trim(name))});
  for (const auto [a, b, value] : entries) terms.Add(a, b, -value);
  return ModelOfTerms(std::move(terms), "Q");
}

}  // namespace boltzlab
