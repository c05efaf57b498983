#include "core/io/coding.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "core/base/check.h"

namespace boltzlab {
namespace {

using LabelPair = std::array<const Label*, 2>;

bool IsNumber(const Label& label) { return label.value.number.has_value(); }

std::string Shown(const Label& label) { return IsNumber(label) ? label.value.key : label.text; }

// The label for 0 first: the smaller number, the word for no, or the earlier in the alphabet.
LabelPair InOrder(const Label& a, const Label& b) {
  const auto rank = [](const Value& value) {
    const int side = value.number || !value.truth() ? 0 : (value.truth() == true ? 1 : -1);
    return std::tuple(side, !value.number, value.number, value.key);
  };
  return rank(a.value) < rank(b.value) ? LabelPair{&a, &b} : LabelPair{&b, &a};
}

// Each pair of labels that some column has, with its number of columns, the commonest first.
std::vector<std::pair<LabelPair, size_t>> PairsInUse(std::span<const Column> columns) {
  std::vector<std::pair<LabelPair, size_t>> pairs;
  std::map<std::pair<std::string, std::string>, size_t> index;
  for (const Column& column : columns) {
    const std::vector<Label>& labels = column.tally.labels();
    if (labels.size() != 2) continue;
    const LabelPair pair = InOrder(labels[0], labels[1]);
    const auto [entry, is_new] =
        index.try_emplace({pair[0]->value.key, pair[1]->value.key}, pairs.size());
    if (is_new) pairs.emplace_back(pair, 0);
    ++pairs[entry->second].second;
  }
  std::ranges::stable_sort(pairs, std::greater(), &std::pair<LabelPair, size_t>::second);
  return pairs;
}

bool Holds(LabelPair pair, const Label& label) {
  return pair[0]->value.key == label.value.key || pair[1]->value.key == label.value.key;
}

bool NamedLikeAnIdentifier(const Column& column) {
  constexpr auto kLeadingNames = std::to_array<std::string_view>(
      {"#", "index", "row", "name", "case", "subject", "participant", "respondent", "unnamed: 0"});
  const std::string name = Folded(column.variable.name);
  return name == "id" || name.ends_with("_id") || name.ends_with(" id") || name.ends_with(".id") ||
         (column.position == 0 && std::ranges::count(kLeadingNames, name) > 0);
}

bool IdentifiesRows(const Column& column) {
  const std::vector<Label>& labels = column.tally.labels();
  const bool different = column.tally.all_different();
  if (NamedLikeAnIdentifier(column) && (labels.size() > 2 || different)) return true;
  if (labels.size() <= 2 || !different) return false;
  const auto is_free_text = [](const Label& label) {
    return !IsNumber(label) && !label.value.truth();
  };
  if (std::ranges::all_of(labels, is_free_text)) return true;
  bool rising = true;
  for (size_t i = 0; i < labels.size(); ++i) {
    const double number = labels[i].value.number.value_or(0.5);
    if (number != std::floor(number)) return false;
    rising = rising && (i == 0 || labels[i - 1].value.number < number);
  }
  return column.position == 0 && (rising || labels.size() == Tally::kMostLabels);
}

Diagnostic SetAside(const std::string& why) {
  return Note("column-set-aside", "set aside, as " + why);
}

class Judge {
 public:
  Judge(const Column& column, std::span<const std::pair<LabelPair, size_t>> pairs,
        const PlaceName& place_name)
      : column_(column), labels_(column.tally.labels()), pairs_(pairs), place_name_(place_name) {}

  ColumnVerdict Decide() const {
    const std::optional<Coding>& fixed = column_.variable.coding;
    if (labels_.empty()) {
      return column_.wanted ? ColumnVerdict{fixed.value_or(Coding())}
                            : ColumnVerdict{.remark = SetAside("it is empty")};
    }
    if (!column_.wanted && IdentifiesRows(column_)) {
      return {.remark = SetAside("it names the rows, or differs in every one")};
    }
    const std::optional<double> threshold = column_.tally.threshold();
    if (threshold && (fixed || std::ranges::any_of(labels_, IsNumber))) {
      return ByThreshold(*threshold);
    }
    if (fixed) return ByFixedLabels(*fixed);
    if (labels_.size() > 2) RefuseManyLabels();
    return labels_.size() == 2 ? ByTwoLabels() : ByOneLabel();
  }

 private:
  static Remedy AsMissing() { return {"na", "", "if it means missing"}; }

  std::string PlaceOf(const Label& label) const {
    return fmt::format("{} ({})", place_name_(label.first), Quote(column_.variable.name));
  }

  [[noreturn]] void Refuse(const Label& label, const std::string& problem,
                           std::vector<Remedy> remedies = {}) const {
    throw InputError(Diagnostic{.code = "stray-value",
                                .place = PlaceOf(label),
                                .message = Quote(label.text) + " " + problem,
                                .remedies = std::move(remedies)});
  }

  [[noreturn]] void RefuseStray(const Label& label, LabelPair usual) const {
    std::vector<Remedy> remedies = {AsMissing()};
    if (IsNumber(label)) remedies.push_back({"threshold", "", "for ratings or counts"});
    Refuse(label,
           fmt::format("is neither {} nor {}", Quote(Shown(*usual[0])), Quote(Shown(*usual[1]))),
           remedies);
  }

  // The commonest labels are taken to be right, and the earliest of the others is named.
  [[noreturn]] void RefuseManyLabels() const {
    std::vector<const Label*> ranked;
    for (const Label& label : labels_) ranked.push_back(&label);
    std::ranges::stable_sort(ranked, std::greater(), [](const Label* label) {
      return std::pair(label->count, label->value.truth().has_value());
    });
    const Label& stray = **std::ranges::min_element(
        ranked.begin() + 2, ranked.end(), {}, [](const Label* label) { return label->first; });
    const bool rare = ranked[2]->count <= std::max<size_t>(1, ranked[0]->count / 50);
    if (ranked.size() <= 4 && rare) RefuseStray(stray, InOrder(*ranked[0], *ranked[1]));

    const bool numbers = std::ranges::all_of(ranked.begin(), ranked.begin() + 3,
                                             [](const Label* label) { return IsNumber(*label); });
    std::ranges::sort(ranked, {}, [](const Label* label) {
      return std::pair(label->value.number, label->value.key);
    });
    std::vector<std::string> shown;
    for (const Label* label : ranked) shown.push_back(Shown(*label));
    throw InputError(
        Diagnostic{.code = "many-values",
                   .place = PlaceOf(stray),
                   .message = "this column has more than two values: " + QuoteSome(shown),
                   .remedies = {numbers ? Remedy{"threshold", "T", "to count T or more as 1"}
                                        : Remedy{"na", "", "for a value that means missing"},
                                {"drop", "", "to leave the column out"}}});
  }

  ColumnVerdict ByThreshold(double threshold) const {
    const auto word = std::ranges::find_if_not(labels_, IsNumber);
    const Label& other = word != labels_.end() ? *word : column_.tally.other_words();
    if (other.count > 0) {
      Refuse(other, "is not a number, so the threshold cannot apply", {AsMissing()});
    }
    ColumnVerdict verdict{Coding{.threshold = threshold}};
    const auto is_bit = [](const Label& label) { return label.value.truth().has_value(); };
    if (threshold > 1 && labels_.size() == 2 && std::ranges::all_of(labels_, is_bit)) {
      Remedy remedy{"threshold", column_.variable.name + "=1", "to keep it"};
      if (column_.variable.coding) remedy = {"coded", "", "to keep it"};
      verdict.remark =
          Warning("below-threshold", "it is binary already, and all below the threshold", {remedy});
    }
    return verdict;
  }

  // One way of writing no and yes may stand for another, but not beside it.
  ColumnVerdict ByFixedLabels(const Coding& coding) const {
    const Value zero = ValueOf(coding.zero);
    const Value one = ValueOf(coding.one);
    const bool no_and_yes = zero.truth() == false && one.truth() == true;
    const auto is_foreign = [&](const Label& label) {
      return label.value.key != zero.key && label.value.key != one.key;
    };
    const auto bit_of = [&](const Label& label) {
      return is_foreign(label) ? label.value.truth() == true : label.value.key == one.key;
    };
    const bool synonyms =
        no_and_yes &&
        (labels_.size() == 1 || (labels_.size() == 2 && bit_of(labels_[0]) != bit_of(labels_[1])));
    for (const Label& label : labels_) {
      if (!is_foreign(label) || (synonyms && label.value.truth())) continue;
      std::vector<Remedy> remedies;
      if (label.value.key == "0" || label.value.key == "1") {
        remedies.push_back({"coded", "", "if the file holds 0 and 1, as samples do"});
      }
      Refuse(label, fmt::format("is neither {} nor {}", Quote(coding.zero), Quote(coding.one)),
             remedies);
    }
    return {coding, bit_of(labels_[0])};
  }

  ColumnVerdict ByTwoLabels() const {
    const LabelPair pair = InOrder(labels_[0], labels_[1]);
    // A column that is constant but for one slip has two labels too.
    for (size_t i = 0; i < 2; ++i) {
      const Label& lone = *pair[i];
      const Label& other = *pair[1 - i];
      if (lone.count > 1 || lone.value.truth()) continue;
      const auto& [usual, columns] = pairs_.front();
      if (columns > 1 && Holds(usual, other) && !Holds(usual, lone)) RefuseStray(lone, usual);
      if (!IsNumber(lone) && IsNumber(other)) {
        Refuse(lone, "stands alone in a column of numbers", {AsMissing()});
      }
    }
    ColumnVerdict verdict{Coding{Shown(*pair[0]), Shown(*pair[1])}, pair[0]->bit};
    const bool first_is_plain = pair[0]->value.truth().has_value();
    const bool one_and_two = pair[0]->value.number == 1 && pair[1]->value.number == 2;
    if (first_is_plain != pair[1]->value.truth().has_value() && !one_and_two) {
      verdict.remark =
          Warning("odd-label", Quote(pair[first_is_plain ? 1 : 0]->text) + " is taken for a label",
                  {AsMissing()});
    }
    return verdict;
  }

  // Whether a lone 1 is the high of 0/1 or the low of 1/2, only the other columns can say.
  ColumnVerdict ByOneLabel() const {
    const Label& only = labels_[0];
    for (const auto& [pair, columns] : pairs_) {
      if (!Holds(pair, only)) continue;
      return {Coding{Shown(*pair[0]), Shown(*pair[1])}, pair[1]->value.key == only.value.key};
    }
    if (only.value.truth() == true) return {Coding{only.value.opposite(), Shown(only)}, true};
    if (only.value.truth() == false) return {Coding{Shown(only), only.value.opposite()}, false};
    if (column_.wanted) Refuse(only, "is the column's only value, and could be either 0 or 1");
    return {.remark = SetAside("its only value is " + Quote(only.text))};
  }

  const Column& column_;
  const std::vector<Label>& labels_;
  std::span<const std::pair<LabelPair, size_t>> pairs_;
  const PlaceName& place_name_;
};

}  // namespace

std::vector<ColumnVerdict> JudgeColumns(std::span<const Column> columns,
                                        const PlaceName& place_name) {
  const auto pairs = PairsInUse(columns);
  std::vector<ColumnVerdict> verdicts;
  for (const Column& column : columns)
    verdicts.push_back(Judge(column, pairs, place_name).Decide());
  return verdicts;
}

}  // namespace boltzlab
