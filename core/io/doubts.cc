#include "core/io/doubts.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/io/coding.h"
#include "core/io/refusal.h"
#include "core/io/vocabulary.h"

namespace boltzlab {
namespace {

// Fewer cells do not show a column's scale, or that a second file differs from the fitted one.
constexpr size_t kFewestForScale = 5;
constexpr size_t kFewestInSecondFile = 30;
// The tail of a count has gaps: a number may stand alone this often, and this far beyond the
// table's others.
constexpr size_t kMostInTail = 2;
constexpr double kReachOfTail = 1.5;
// A table holds counts, and not ratings, if one column in this many has more values than a scale.
constexpr size_t kColumnsPerCount = 6;

bool HasNumber(const Tally& tally, double number) {
  return std::ranges::any_of(tally.labels(),
                             [&](const Label& label) { return label.value.number == number; });
}

// Whether it has one label among empty cells, or only numbers that reach its threshold.
bool LooksLikeTickList(const Tally& tally) {
  const auto is_one = [](const Label& label) { return label.is_number() && label.category == 1; };
  return IsTicked(tally) || (tally.threshold() && tally.blanks() > 0 && !tally.labels().empty() &&
                             !tally.full() && std::ranges::all_of(tally.labels(), is_one));
}

// The numbers of a column under a threshold, apart from the usual codes that stand far from them.
struct Scale {
  double highest = -HUGE_VAL;
  std::map<double, const Label*> far_codes;
};

Scale ScaleOf(const Tally& tally) {
  std::map<double, const Label*> codes;
  for (const Label& label : tally.labels()) {
    const double number = label.value.number.value_or(0);
    if (IsUsualCode(number) && !label.overrules_threshold()) codes[number] = &label;
  }
  if (tally.low() > tally.high()) return {codes.empty() ? -HUGE_VAL : codes.rbegin()->first};
  double low = tally.low();
  double high = tally.high();
  // A scale reaches to the next digit, and a count or a measure to twice its size.
  const auto reaches = [&](double code) {
    if (std::abs(code) > 9 || (code < 0 && tally.low() < 0))
      return std::abs(code) <= 2 * std::max(high, -low);
    return code >= low - 1 && code <= high + 1;
  };
  auto last = codes.lower_bound(low);
  auto first = last;
  while (last != codes.end() && (last->first <= high || reaches(last->first)))
    high = std::max(high, last++->first);
  // -1 beside a lone 1 is a spin, and small codes below a range of large numbers belong to it.
  const auto belongs = [&](double code) {
    return code > 0 || reaches(code) || (code == -1 && high == 1);
  };
  while (first != codes.begin() && belongs(std::prev(first)->first)) low = (--first)->first;
  // A scale that goes below 0 goes about as far as above it, which -1 beside 0 to 3 does not.
  if (low < 0 && tally.low() >= 0 && high >= -2 * low) first = codes.lower_bound(0);
  codes.erase(first, last);
  return {high, codes};
}

// What the columns of a table have in common, by which a doubtful one is judged.
struct TableSummary {
  explicit TableSummary(const RawTable& raw)
      : table(raw), shared(raw.choice.variables), totals(FindTotals(raw.choice.variables)) {
    for (const Column& column : raw.choice.variables) {
      const Tally& tally = column.tally;
      const std::vector<Label>& labels = tally.labels();
      if (tally.blanks() > 0 && !labels.empty())
        ++(LooksLikeTickList(tally) ? tick_lists : others_with_blanks);
      const auto is_named = [](const Label& label) { return label.side && !label.marker; };
      if (labels.size() == 2 && std::ranges::any_of(labels, is_named) && !column.has_own_sides &&
          !column.fixed)
        sides_settle_a_guess = sides_settle_a_guess || !NaturalOrder(labels[0], labels[1]).sure;
      if (!IsRating(tally) || (!column.wanted && IdentifiesRows(column))) continue;
      ++ratings;
      if (HasManyValues(tally)) ++measures;
      ratings_have_zero = ratings_have_zero || HasNumber(tally, 0);
      const Scale scale = ScaleOf(tally);
      highest_rating = std::max(highest_rating, scale.highest);
      for (const auto& [code, label] : scale.far_codes) far_codes.insert(code);
    }
  }

  bool HasEnoughCells(const Column& column) const {
    return column.tally.known_cells() >=
           (table.for_model() ? kFewestInSecondFile : kFewestForScale);
  }

  [[noreturn]] void Stop(const Column& column, const char* code, const std::string& message,
                         std::vector<Remedy> remedies) const {
    RefuseAt(table.CellName(column.tally.labels()[0].first, column.name), code, message,
             std::move(remedies));
  }

  const RawTable& table;
  SharedLabelPairs shared;
  std::map<size_t, std::string> totals;
  // Whether the labels that are named for the whole table decide a column that would be a guess.
  bool sides_settle_a_guess = false;
  size_t tick_lists = 0;
  size_t others_with_blanks = 0;
  size_t ratings = 0;
  size_t measures = 0;  // Ratings with more values than a scale has.
  bool ratings_have_zero = false;
  double highest_rating = -HUGE_VAL;
  std::set<double> far_codes;
};

// Of a column's two labels, as -99 beside 1, or "refused" beside "yes".
bool PassesForNoAnswer(const Value& label, const Value& other) {
  if (label.truth()) return false;
  if (!label.number)
    return other.truth() &&
           (other.number || label.key.starts_with('#') || MeansNoAnswer(label.key));
  // 8 and 9 are neighbours on a scale, and -2 and 2 are its ends.
  return IsUsualCode(*label.number) &&
         (!other.number ||
          (std::abs(*label.number - *other.number) > 1 && *label.number != -*other.number));
}

// Of two labels that nobody named, one may be a slip or mean no answer, and the order may be wrong.
void DoubtTwoLabels(const TableSummary& summary, Column& column) {
  const std::vector<Label>& labels = column.tally.labels();
  if (labels[0].side || labels[1].side) return;
  const Remedy as_missing{"na", "", "if it means missing"};
  const Remedy which{"one", "LABEL", "to say which label is 1"};
  const auto [pair, sure] = NaturalOrder(labels[0], labels[1]);
  for (size_t i = 0; i < 2; ++i) {
    const Label& label = *pair[i];
    const Label& other = *pair[1 - i];
    // A column that is constant but for one slip has two labels too.
    const bool lone =
        label.count == 1 && !label.value.truth() && column.tally.rules.aliases.empty();
    const auto& [usual, columns] = summary.shared.pairs.front();
    if (lone && columns > 1 && HasLabel(usual, other) && !HasLabel(usual, label))
      RefuseStray(summary.table, column, label, usual);
    if (lone && !label.is_number() && other.is_number())
      summary.table.Refuse(column, label, "stray-value",
                           Quote(label.text) + " stands alone in a column of numbers",
                           {as_missing});
    if (!PassesForNoAnswer(label.value, other.value)) continue;
    summary.table.Refuse(
        column, label, "stray-value",
        fmt::format("{} is all that stands beside {}, and may mean that there is no answer",
                    Quote(label.text), Quote(other.shown())),
        {as_missing, which});
  }
  const bool first_is_plain = pair[0]->value.truth().has_value();
  const Label& odd = *pair[first_is_plain ? 1 : 0];
  // 1 and 2, or F and M, are a pair, though one of them has a meaning by itself.
  const bool partners =
      pair[0]->is_number() && pair[1]->is_number() ? !sure : sure || odd.text.size() == 1;
  if (first_is_plain != pair[1]->value.truth().has_value() && !partners) {
    column.remarks.push_back(Warning("odd-label", Quote(odd.text) + " is taken for a label",
                                     summary.table.OrAsHeader(odd, {as_missing, which})));
  } else if (!sure) {
    column.remarks.push_back(Warning("guessed-coding",
                                     fmt::format("it is a guess that {} is 0 and {} is 1",
                                                 Quote(pair[0]->shown()), Quote(pair[1]->shown())),
                                     {which}));
  }
}

// The F that is named for a column of F and M is also the FALSE of others.
void DoubtReversal(const TableSummary& summary, Column& column) {
  if (column.has_own_sides || !summary.sides_settle_a_guess) return;
  const auto [pair, sure] = NaturalOrder(column.tally.labels()[0], column.tally.labels()[1]);
  if (!sure || column.levels[pair[0]->category] == 0) return;
  column.remarks.push_back(
      Warning("reversed-coding",
              fmt::format("the label that was named applies here too, so {} is 0 and {} is 1",
                          Quote(pair[1]->shown()), Quote(pair[0]->shown())),
              {{"one", "NAME=LABEL", "to speak of one column"}}));
}

// A number that is named as 0 or 1 may fall on the other side of the threshold.
void DoubtOverruledLabel(const TableSummary& summary, Column& column) {
  const auto is_overruled = [](const Label& label) { return label.side == (label.category == 0); };
  if (summary.table.for_model() || std::ranges::none_of(column.tally.labels(), is_overruled))
    return;
  if (column.has_own_sides)
    throw InputError("column {} has a threshold, which contradicts the label that was named",
                     Quote(column.name));
  if (column.fixed || column.tally.labels().size() > 2) return;
  column.remarks.push_back(Warning("threshold-overrules",
                                   "its threshold overrules the label that was named",
                                   {{"one", "NAME=LABEL", "to code a column by its labels"}}));
}

// A column of 0 and 1 would become constant, which is right only for a rating that stays low.
void DoubtBinaryBelowThreshold(const TableSummary& summary, Column& column) {
  const Tally& tally = column.tally;
  const auto is_low_bit = [](const Label& label) {
    return label.is_number() && label.value.truth() && label.side != false;
  };
  if ((tally.labels().size() != 2 && !IsTicked(tally)) || tally.threshold() <= 1 ||
      !std::ranges::all_of(tally.labels(), is_low_bit))
    return;
  const std::string problem = "it is binary already, and all below the threshold";
  const bool for_model = summary.table.for_model();
  const Remedy keep = for_model ? Remedy{"coded", "", "to keep it"}
                                : Remedy{"threshold", column.name + "=1", "to keep it"};
  const bool on_the_scale =
      for_model ? summary.ratings > 0 : column.fixed || summary.ratings_have_zero;
  if (!on_the_scale && summary.HasEnoughCells(column))
    summary.Stop(column, "below-threshold", problem,
                 {keep, {"zero", "1", "if it is a rating that stays low"}});
  column.remarks.push_back(Warning("below-threshold", problem, {keep}));
}

// Surveys write "refused" as 9, 99 or -9, which would pass for a rating.
void DoubtMissingCodes(const TableSummary& summary, Column& column) {
  const bool from_zero = HasNumber(column.tally, 0);
  const double reach = summary.highest_rating * (from_zero ? kReachOfTail : 1);
  const bool counts =
      from_zero && summary.measures > 2 && summary.measures * kColumnsPerCount >= summary.ratings;
  for (const auto& [code, label] : ScaleOf(column.tally).far_codes) {
    if (label->side) continue;
    const std::string problem = label->shown() + " stands apart from the other numbers";
    const bool in_tail = code > 0 && code <= reach && (counts || label->count <= kMostInTail);
    if (!in_tail && summary.HasEnoughCells(column)) {
      summary.table.Refuse(
          column, *label, "missing-code", problem + ", as a code for no answer does",
          {{"na", CommaList(summary.far_codes), "for what is missing in every column"},
           {"na", "NAME=LIST", "in one"},
           {label->category == 1 ? "one" : "zero", label->shown(), "if it is an answer"}});
    }
    column.remarks.push_back(
        Warning("missing-code", fmt::format("{}, and is counted as {}", problem, label->category),
                {{"na", label->shown(), "if it means missing"}}));
  }
}

void DoubtTotal(const TableSummary& summary, Column& column) {
  const auto relation = summary.totals.find(column.position);
  if (relation == summary.totals.end()) return;
  const std::string problem =
      fmt::format("it is {}, and would get a false edge to each of them", relation->second);
  const Remedy drop{"drop", column.name, "to leave it out"};
  if (!column.fixed)
    summary.Stop(column, "total-column", problem,
                 {drop, {"threshold", column.name + "=T", "to keep it"}});
  column.remarks.push_back(Warning("total-column", problem, {drop}));
}

// An empty cell may be missing, or a box that was not ticked.
void DoubtBlanks(const TableSummary& summary, Column& column) {
  const ReadOptions& options = summary.table.options;
  if (column.blank_is_zero || column.tally.blanks() == 0) return;
  if (column.coding && options.blank_is_zero) {
    return column.remarks.push_back(
        Warning("blank-stays-missing",
                "its label for 0 does not mean no, so its empty cells stay missing"));
  }
  if (summary.table.for_model() || !LooksLikeTickList(column.tally)) return;
  const Label& tick = column.tally.labels()[0];
  const std::string cells = fmt::format(
      "every cell {} or is empty",
      column.coding && column.coding->threshold ? "counts as 1" : "holds " + Quote(tick.shown()));
  const Remedy as_ticks{"blank", "0", "if an empty cell means no"};
  if (!options.blank_is_missing && summary.tick_lists > summary.others_with_blanks &&
      (column.coding || tick.count > 1))
    summary.Stop(column, "tick-list", cells + ", as in a tick list",
                 {as_ticks, {"blank", "missing", "if it is unknown"}});
  if (column.coding && options.blank_is_missing) return;
  column.remarks.push_back(Warning(
      "tick-list",
      (column.coding ? "" : "set aside, as ") + cells + ", and empty cells are taken to be missing",
      {as_ticks}));
}

void CodeAndQuestion(const TableSummary& summary, Column& column) {
  if (HoldsIds(summary.table, column, summary.measures == 1 && summary.ratings > 1))
    return column.remarks.push_back(
        Note("column-set-aside", "set aside, as it names the rows, or differs in every one"));
  CodeColumn(summary.table, summary.shared, column);
  if (column.coding && column.coding->threshold) {
    for (const auto rule :
         {DoubtOverruledLabel, DoubtBinaryBelowThreshold, DoubtMissingCodes, DoubtTotal})
      rule(summary, column);
  } else if (!column.fixed && column.tally.labels().size() == 2) {
    for (const auto rule : {DoubtTwoLabels, DoubtReversal}) rule(summary, column);
  }
  DoubtBlanks(summary, column);
}

}  // namespace

bool IsRating(const Tally& tally) {
  const auto is_step = [](const Label& label) { return label.is_number() && !label.value.truth(); };
  return tally.threshold() && std::ranges::any_of(tally.labels(), is_step);
}

void CodeAndQuestion(RawTable& table) {
  const TableSummary summary(table);
  std::optional<Diagnostic> fault;  // The first is given in full.
  std::vector<std::string> at_fault;
  for (Column& column : table.choice.variables) {
    try {
      CodeAndQuestion(summary, column);
    } catch (const InputError& error) {
      if (!fault) fault = error.diagnostic();
      at_fault.push_back(column.name);
    }
  }
  if (!fault) return;
  if (at_fault.size() > 1) {
    constexpr size_t kMostNamed = 500;
    fault->message += fmt::format(". In all, {} columns cannot be read as they are: {}",
                                  at_fault.size(), QuoteSome(at_fault, kMostNamed));
    fault->remedies.push_back({"columns", "FIRST:LAST", "to choose the variables"});
  }
  throw InputError(*fault);
}

}  // namespace boltzlab
