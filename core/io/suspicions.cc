#include "core/io/suspicions.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/check.h"
#include "core/io/non_answers.h"

namespace boltzlab {
namespace {

// Fewer cells do not show a column's scale, or that a second file differs from the fitted one.
constexpr size_t kFewestForScale = 5;
constexpr size_t kFewestInSecondFile = 30;
// Names and times coincide now and then. From this share of repeats, rows belong together.
constexpr double kMostChanceRepeats = 0.1;
// The tail of a count has gaps: a number may stand alone this often, and this far beyond the
// table's others.
constexpr size_t kMostInTail = 2;
constexpr double kReachOfTail = 1.5;
// A table holds counts, and not ratings, if one column in this many has more values than a scale.
constexpr size_t kColumnsPerCount = 6;

bool IsTelling(const Column& column, const Judging& judging) {
  size_t cells = column.tally.other_numbers().count;
  for (const Label& label : column.tally.labels()) cells += label.count;
  return cells >= (judging.for_model ? kFewestInSecondFile : kFewestForScale);
}

// A column of 0 and 1 would become constant, which is right only for a rating that stays low.
void CheckBinaryBelow(const Column& column, const Customs& customs, const Judging& judging,
                      Diagnostics& remarks) {
  const std::vector<Label>& labels = column.tally.labels();
  const auto is_low_bit = [](const Label& label) {
    return label.value.number && label.value.truth() && !label.bit && label.side != false;
  };
  if ((labels.size() != 2 && !IsTicked(column.tally)) || !std::ranges::all_of(labels, is_low_bit) ||
      column.tally.threshold() <= 1) {
    return;
  }
  const std::string problem = "it is binary already, and all below the threshold";
  const bool own_threshold = column.chosen.variable.coding && !judging.for_model;
  Remedy keep{"threshold", column.chosen.variable.name + "=1", "to keep it"};
  if (judging.for_model) keep = {"coded", "", "to keep it"};
  const bool on_the_scale = judging.for_model ? customs.ratings > 0 : customs.ratings_have_zero;
  if (!own_threshold && !on_the_scale && IsTelling(column, judging)) {
    RefuseColumn(column, judging, "below-threshold", problem,
                 {keep, {"zero", "1", "if it is a rating that stays low"}});
  }
  remarks.push_back(Warning("below-threshold", problem, {keep}));
}

void CheckCodes(const Column& column, const Customs& customs, const Judging& judging,
                Diagnostics& remarks) {
  const std::vector<Label>& labels = column.tally.labels();
  const auto label_of = [&](double number) {
    return std::ranges::find_if(labels,
                                [&](const Label& label) { return label.value.number == number; });
  };
  const bool from_zero = label_of(0) != labels.end();
  const double reach = customs.highest_rating * (from_zero ? kReachOfTail : 1);
  const bool counts =
      from_zero && customs.measures > 2 && customs.measures * kColumnsPerCount >= customs.ratings;
  for (const double code : column.tally.missing_codes().Suspects()) {
    const auto label = label_of(code);
    const bool listed = label != labels.end();
    if (listed && label->side) continue;
    const bool bit = code >= column.tally.threshold();
    const std::string text = fmt::format("{}", code);
    const size_t count = listed ? label->count : column.tally.missing_codes().TimesAdded(code);
    if ((code > 0 && code <= reach && (counts || count <= kMostInTail)) ||
        !IsTelling(column, judging)) {
      remarks.push_back(Warning(
          "missing-code",
          fmt::format("{} stands apart from the other numbers, and is counted as {:d}", code, bit),
          {{"na", text, "if it means missing"}}));
      continue;
    }
    const std::string& name = column.chosen.variable.name;
    throw InputError(Diagnostic{
        .code = "missing-code",
        .place = judging.cell_name(listed ? label->first : labels[0].first, name),
        .message = fmt::format(
            "{} stands apart from the other numbers, as a code for no answer does", code),
        .remedies = {{"na", fmt::format("{}", fmt::join(customs.suspect_codes, ",")),
                      "for what is missing in every column"},
                     {"na", "NAME=LIST", "in one"},
                     {bit ? "one" : "zero", text, "if it is an answer"}}});
  }
}

}  // namespace

void RefuseColumn(const Column& column, const Judging& judging, std::string code,
                  std::string message, std::vector<Remedy> remedies) {
  throw InputError(Diagnostic{
      .code = std::move(code),
      .place = judging.cell_name(column.tally.labels()[0].first, column.chosen.variable.name),
      .message = std::move(message),
      .remedies = std::move(remedies)});
}

bool HoldsIds(const Column& column, const Customs& customs, const Judging& judging) {
  const Tally& tally = column.tally;
  const std::string& name = column.chosen.variable.name;
  const bool of_rows = column.IdentifiesRows();
  const bool of_groups = column.IdentifiesGroups();
  const auto is_whole = [](const Label& label) {
    return label.value.number && *label.value.number == std::floor(*label.value.number);
  };
  // The threshold of a table of ratings was hardly meant for a first column of quite another range.
  const bool unlike_the_rest = column.chosen.position == 0 && IsRating(tally) &&
                               tally.labels().size() == Tally::kMostLabels &&
                               std::ranges::all_of(tally.labels(), is_whole) &&
                               customs.measures == 1 && customs.ratings > 1;
  if (!of_rows && !of_groups && !unlike_the_rest) return false;

  std::vector<Remedy> remedies = {{"drop", name, "to leave it out"}};
  if (tally.threshold() && tally.labels()[0].value.number)
    remedies.push_back({"threshold", name + "=T", "if it is a variable"});
  const bool named = NamedLikeAnIdentifier(column.chosen, true);
  if (!judging.clustered && tally.RepeatedShare() > (named ? 0 : kMostChanceRepeats)) {
    remedies[0].purpose =
        named ? "if the rows are independent" : "to leave it out if the rows are independent";
    std::vector<Remedy> for_ids = {{"cluster", name, "if rows with one ID belong together"}};
    if (judging.grouped) for_ids.push_back({"paired", name, "if each has a row in every group"});
    remedies.insert(named ? remedies.begin() : remedies.end(), for_ids.begin(), for_ids.end());
    RefuseColumn(column, judging, "repeated-ids",
                 fmt::format("this column {} rows would count as independent, and give false edges",
                             named ? "looks like IDs, and they repeat; such"
                                   : "has many values, and they repeat; it may be a trait such as "
                                     "age, but if it holds IDs, their"),
                 remedies);
  }
  if (!named && (of_rows ? column.MayBeMeasured() : tally.threshold().has_value())) {
    RefuseColumn(column, judging, "ids-or-counts",
                 "the numbers of this column could be IDs, or measures for the threshold",
                 remedies);
  }
  return true;
}

void CheckThreshold(const Column& column, const Customs& customs, const Judging& judging,
                    Diagnostics& remarks) {
  CheckBinaryBelow(column, customs, judging, remarks);
  CheckCodes(column, customs, judging, remarks);
}

void CheckTotal(const Column& column, const std::string& relation, const Judging& judging,
                Diagnostics& remarks) {
  const std::string& name = column.chosen.variable.name;
  const std::string problem =
      fmt::format("it is {}, and would get a false edge to each of them", relation);
  const Remedy drop{"drop", name, "to leave it out"};
  if (!column.chosen.variable.coding)
    RefuseColumn(column, judging, "total-column", problem,
                 {drop, {"threshold", name + "=T", "to keep it"}});
  remarks.push_back(Warning("total-column", problem, {drop}));
}

bool PassesForNoAnswer(const Value& label, const Value& other) {
  if (!label.number) {
    if (label.truth() || !other.truth()) return false;
    return other.number || label.key.starts_with('#') || MeansNoAnswer(label.key);
  }
  // 8 and 9 are neighbours on a scale, and -2 and 2 are its ends.
  if (!IsUsualCode(*label.number) || label.truth()) return false;
  return !other.number ||
         (std::abs(*label.number - *other.number) > 1 && *label.number != -*other.number);
}

}  // namespace boltzlab
