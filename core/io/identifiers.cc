// Tells columns of IDs from variables, by their names and by the pattern of their first values.
#include <algorithm>
#include <cmath>
#include <functional>

#include "core/io/coding.h"
#include "core/io/doubts.h"
#include "core/io/refusal.h"
#include "core/io/vocabulary.h"

namespace boltzlab {
namespace {

// Names and times coincide now and then. From this share of repeats, rows belong together.
constexpr double kMostChanceRepeats = 0.1;

// Whether `holds` is true of each of the first labels and the next.
template <class Relation>
bool AllNeighbours(const Tally& tally, Relation holds) {
  const std::span<const Label> labels = tally.first_labels();
  return std::ranges::adjacent_find(labels, std::not_fn(holds)) == labels.end();
}

bool IsWhole(const Label& label) {
  return label.value.number && *label.value.number == std::floor(*label.value.number);
}
bool Rises(const Label& a, const Label& b) { return a.value.number < b.value.number; }
bool CountsUp(const Label& a, const Label& b) {
  return b.value.number == a.value.number.value_or(0) + 1;
}

// Whether it has many IDs that each stand in several rows.
bool IdentifiesGroups(const Column& column, bool named) {
  const Tally& tally = column.tally;
  const auto is_fraction = [](const Label& label) { return label.is_number() && !IsWhole(label); };
  if (!HasManyValues(tally) || std::ranges::any_of(tally.first_labels(), is_fraction)) return false;
  const auto adjoin = [](const Label& a, const Label& b) {
    return b.first.line + b.first.column == a.first.line + a.first.column + a.count;
  };
  const auto as_often = [](const Label& a, const Label& b) { return a.count == b.count; };
  // Each has as many rows as the others; or the first column has the rows of each together.
  return named || (tally.labels()[0].count > 1 && AllNeighbours(tally, as_often)) ||
         (column.position == 0 && !tally.all_different() && AllNeighbours(tally, adjoin));
}

// Whether numbers that differ in every row could as well be counts or measures for the threshold.
bool MayBeMeasured(const Column& column) {
  const Tally& tally = column.tally;
  return tally.threshold() && tally.labels()[0].is_number() && !column.padding &&
         !(HasManyValues(tally) && AllNeighbours(tally, Rises)) && !AllNeighbours(tally, CountsUp);
}

}  // namespace

bool IdentifiesRows(const Column& column) {
  const Tally& tally = column.tally;
  const std::span<const Label> labels = tally.first_labels();
  if (NamesRowIds(column.name, column.position == 0))
    return labels.size() > 2 || tally.all_different();
  if (labels.size() <= 2 || !tally.all_different()) return false;
  const auto is_free_text = [&](const Label& label) {
    return label.value.has_doubtful_comma() ? !tally.threshold()
                                            : !label.is_number() && !label.value.truth();
  };
  if (std::ranges::all_of(labels, is_free_text)) return true;
  if (!std::ranges::all_of(labels, IsWhole)) return false;
  return (HasManyValues(tally) && AllNeighbours(tally, CountsUp)) ||
         (column.position == 0 && (AllNeighbours(tally, Rises) || tally.full()));
}

bool HoldsIds(const RawTable& table, const Column& column, bool lone_measure) {
  const Tally& tally = column.tally;
  const std::string& name = column.name;
  if (tally.labels().empty() || column.wanted) return false;
  const bool named = NamesIds(name, column.position == 0);
  const bool of_rows = IdentifiesRows(column);
  // The threshold of a table of ratings was hardly meant for a first column of quite another range.
  const bool unlike_the_rest = lone_measure && column.position == 0 && IsRating(tally) &&
                               tally.full() && std::ranges::all_of(tally.first_labels(), IsWhole);
  if (!of_rows && !IdentifiesGroups(column, named) && !unlike_the_rest) return false;

  const std::string place = table.CellName(tally.labels()[0].first, name);
  std::vector<Remedy> remedies = {{"drop", name, "to leave it out"}};
  if (tally.threshold() && tally.labels()[0].is_number())
    remedies.push_back({"threshold", name + "=T", "if it is a variable"});
  if (table.options.cluster.empty() && tally.RepeatedShare() > (named ? 0 : kMostChanceRepeats)) {
    remedies[0].purpose =
        named ? "if the rows are independent" : "to leave it out if the rows are independent";
    std::vector<Remedy> for_ids = {{"cluster", name, "if rows with one ID belong together"}};
    // One label column names groups to compare, and a second would pair their rows.
    if (table.options.label_columns.size() == 1)
      for_ids.push_back({"paired", name, "if each has a row in every group"});
    remedies.insert(named ? remedies.begin() : remedies.end(), for_ids.begin(), for_ids.end());
    RefuseAt(place, "repeated-ids",
             fmt::format("this column {} rows would count as independent, and give false edges",
                         named ? "looks like IDs, and they repeat; such"
                               : "has many values, and they repeat; it may be a trait such as age, "
                                 "but if it holds IDs, their"),
             remedies);
  }
  if (!named && (of_rows ? MayBeMeasured(column) : tally.threshold().has_value()))
    RefuseAt(place, "ids-or-counts",
             "the numbers of this column could be IDs, or measures for the threshold", remedies);
  return true;
}

}  // namespace boltzlab
