#include "core/io/coding.h"

#include <algorithm>
#include <map>

#include "core/io/refusal.h"
#include "core/io/vocabulary.h"

namespace boltzlab {
namespace {

// By the sides that the options give them, if any.
LabelPair NamedOrder(const Label& a, const Label& b) {
  if (!a.side && !b.side) return NaturalOrder(a, b).pair;
  return a.side == false || b.side == true ? LabelPair{&a, &b} : LabelPair{&b, &a};
}

// A label for the other side, where the table has only a marker or nothing.
std::string PartnerOf(const std::string& label) {
  const Value value = ValueOf(label);
  return value.truth() ? value.opposite() : "not " + label;
}

// The side of a label that a fixed coding does not name: one way of writing no and yes may stand
// for another.
std::optional<bool> StandInSide(const Value& value, const Coding& coding) {
  const Value one = ValueOf(coding.one);
  if (!BlankIsZero(coding))
    return ValueOf(coding.zero).truth() == false && one.truth() == true ? value.truth()
                                                                        : std::nullopt;
  if (one.truth() == true && value.truth() == true) return true;
  return MeansNo(value, one) ? std::optional(false) : std::nullopt;
}

class Coder {
 public:
  Coder(const RawTable& table, const SharedLabelPairs& shared, Column& column)
      : table_(table),
        shared_(shared),
        column_(column),
        tally_(column.tally),
        labels_(tally_.labels()) {}

  std::optional<Coding> Decide() {
    if (labels_.empty()) return WithoutLabels();
    const std::optional<double> threshold = tally_.threshold();
    if (threshold && (column_.fixed || std::ranges::any_of(labels_, &Label::is_number) ||
                      std::ranges::all_of(labels_, &Label::marker))) {
      return ByThreshold(*threshold);
    }
    if (column_.fixed) return ByFixedLabels(*column_.fixed);
    if (labels_.size() > 2) RefuseManyLabels();
    return labels_.size() == 2 ? ByTwoLabels() : ByOneLabel(labels_[0]);
  }

 private:
  static Remedy AsMissing() { return {"na", "", "if it means missing"}; }

  [[noreturn]] void Refuse(const Label& label, const std::string& problem,
                           std::vector<Remedy> remedies) const {
    table_.Refuse(column_, label, "stray-value", Quote(label.text) + " " + problem,
                  std::move(remedies));
  }

  void SetLevel(const Label& label, bool one) { column_.levels.at(label.category) = one ? 1 : 0; }

  std::optional<Coding> WithoutLabels() {
    if (column_.fixed) return column_.fixed;
    if (table_.options.blank_is_zero && tally_.blanks() > 0 && !column_.padding) {  // Never ticked.
      if (shared_.tick != nullptr && !shared_.tick->is_number())
        return Coding{"", shared_.tick->text};
      return Coding{.threshold = tally_.threshold()};
    }
    if (column_.wanted) return Coding();
    if (!column_.padding)
      column_.remarks.push_back(Note("column-set-aside", "set aside, as it is empty"));
    return std::nullopt;
  }

  Coding ByThreshold(double threshold) const {
    if (const Label* word = tally_.first_word())
      Refuse(*word, "is not a number, so the threshold cannot apply",
             {AsMissing(), {"zero", "LABEL", "if it means none"}});
    CheckCommas(table_, column_, "stray-value");
    return column_.fixed.value_or(Coding{.threshold = threshold});
  }

  // A stand-in may replace a label of the coding, but not stand beside it.
  Coding ByFixedLabels(const Coding& coding) {
    std::vector<Label> labels = labels_;
    std::ranges::stable_partition(labels,
                                  [](const Label& label) { return label.side.has_value(); });
    std::array<bool, 2> seen{};
    for (const Label& label : labels) {
      const std::optional<bool> side = label.side ? label.side : StandInSide(label.value, coding);
      if (side && !std::exchange(seen[*side ? 1 : 0], true)) {
        if (label.category < 2) SetLevel(label, *side);
        continue;
      }
      std::vector<Remedy> remedies = {AsMissing(), {"one", "LABEL", "if it stands for 1"}};
      if (label.value.key == "0" || label.value.key == "1")
        remedies = {{"coded", "", "if the file holds 0 and 1, as samples do"}};
      Refuse(label,
             fmt::format("is neither {} nor {}",
                         BlankIsZero(coding) ? "an empty cell" : Quote(coding.zero),
                         Quote(coding.one)),
             remedies);
    }
    return coding;
  }

  Coding ByTwoLabels() {
    const auto [zero, one] = NamedOrder(labels_[0], labels_[1]);
    if (zero->side && zero->side == one->side) {
      RefuseAt("column " + Quote(column_.name), "bad-option",
               fmt::format("{} and {} are both said to be {:d}", Quote(zero->text),
                           Quote(one->text), *zero->side),
               {{"one", "NAME=LABEL", "to speak of one column"}});
    }
    for (const Label* label : {zero, one}) {
      SetLevel(*label, label == one);
      for (const std::string& text : label->merged) {
        if (tally_.rules.sides[label == one ? 0 : 1].contains(KeyOf(text)))
          Refuse(*label, "would be on both sides, with the marker that was named",
                 {{"one", "LABEL", "to say which label is 1"}});
      }
    }
    return {zero->shown(), one->shown()};
  }

  // Whether a lone 1 is the high of 0/1 or the low of 1/2, only the other columns can say.
  std::optional<Coding> ByOneLabel(const Label& only) {
    const auto beside = [&](const std::string& partner, bool side) {
      SetLevel(only, side);
      return side ? Coding{partner, only.shown()} : Coding{only.shown(), partner};
    };
    const auto named_as = [&](bool one) {
      std::vector<std::string> texts;
      for (const auto& [key, text] : tally_.rules.sides[one ? 1 : 0]) texts.push_back(text);
      std::erase_if(texts, IsMarker);
      return texts;
    };
    std::optional<bool> side = only.side;
    if (column_.has_own_sides) {
      side = side.value_or(named_as(true).empty());
      if (!named_as(!*side).empty()) return beside(named_as(!*side)[0], *side);
    }
    const bool as_the_ticks = shared_.tick != nullptr && shared_.tick->value.key == only.value.key;
    if (table_.options.blank_is_zero && side != false && (IsTicked(tally_) || as_the_ticks))
      return beside("", true);
    for (const auto& [pair, columns] : shared_.pairs) {
      const bool second = pair[1]->value.key == only.value.key;
      if (HasLabel(pair, only)) return beside(pair[second ? 0 : 1]->shown(), side.value_or(second));
    }
    if (const std::optional<bool> truth = only.value.truth())
      return beside(only.value.opposite(), side.value_or(*truth));
    if (side)
      return beside(named_as(!*side).size() == 1 ? named_as(!*side)[0] : "not " + only.shown(),
                    *side);
    if (column_.wanted) {
      Refuse(only, "is the column's only value, and could be either 0 or 1",
             {IsTicked(tally_) ? Remedy{"blank", "0", "if an empty cell means no"}
                               : Remedy{"one", "LABEL", "to say which label is 1"}});
    }
    if (IsTicked(tally_)) return std::nullopt;  // The doubt about tick lists says why.
    column_.remarks.push_back(Warning("column-set-aside",
                                      "set aside, as its only value is " + Quote(only.text),
                                      {{"one", "LABEL", "to keep it as a constant"}}));
    return std::nullopt;
  }

  // The commonest labels are taken to be right, and the earliest of the others is named.
  [[noreturn]] void RefuseManyLabels() const {
    std::vector<Label> ranked = labels_;
    std::ranges::stable_sort(ranked, std::greater(), [](const Label& label) {
      return std::pair(label.count, label.value.truth().has_value());
    });
    const Label stray = std::ranges::min(std::span(ranked).subspan(2), {}, &Label::first);
    const bool rare = ranked[2].count <= std::max<size_t>(1, ranked[0].count / 50);
    if (ranked.size() <= 4 && rare)
      RefuseStray(table_, column_, stray, NaturalOrder(ranked[0], ranked[1]).pair);

    const bool numbers = std::ranges::all_of(std::span(ranked).first(3), &Label::is_number);
    std::ranges::sort(ranked, {}, [](const Label& label) {
      return std::pair(label.value.number, label.value.key);
    });
    std::vector<std::string> shown;
    for (const Label& label : ranked) shown.push_back(label.shown());
    std::vector<Remedy> remedies = {{"threshold", "T", "to count T or more as 1"}};
    if (!numbers) {
      remedies = {{"na", "", "for a value that means missing"},
                  {"one", "LABEL", "for each label that is 1"},
                  {"zero", "LABEL", "for each that is 0"}};
    }
    if (table_.options.cluster.empty() &&
        (HasManyValues(tally_) || (!numbers && ranked.size() > 4)))
      remedies.push_back({"cluster", column_.name, "if it holds IDs"});
    remedies.push_back({"drop", "", "to leave the column out"});
    table_.Refuse(column_, stray, "many-values",
                  "this column has more than two values: " + QuoteSome(shown), remedies);
  }

  const RawTable& table_;
  const SharedLabelPairs& shared_;
  Column& column_;
  const Tally& tally_;
  const std::vector<Label>& labels_;
};

// Adds to a new coding all that a second file needs to be read as this one was.
void RecordRules(const Column& column, Coding& coding) {
  if (IsMarker(coding.one))
    coding.one = ValueOf(coding.zero).missing() ? "1" : PartnerOf(coding.zero);
  if (IsMarker(coding.zero)) coding.zero = PartnerOf(coding.one);
  const ValueRules& rules = column.tally.rules;
  coding.missing.assign(rules.missing.begin(), rules.missing.end());
  for (const size_t side : {0, 1}) {
    ValueRules::Spellings also;
    for (const auto& [key, text] : rules.sides[side]) {
      const Label named{.value = ValueOf(text), .side = side == 1};
      if (IsMarker(text) || (coding.threshold && named.is_number() && named.overrules_threshold()))
        also.emplace(key, text);
    }
    for (const Label& label : column.tally.labels()) {
      if (column.levels.at(label.category) != side ||
          (coding.threshold && !label.overrules_threshold()))
        continue;
      const bool unnamed = coding.threshold || (side == 0 && BlankIsZero(coding) &&
                                                (label.side || !label.merged.empty()));
      if (unnamed) also.emplace(label.value.key, label.text);
      for (const std::string& text : label.merged) also.emplace(KeyOf(text), text);
    }
    for (const auto& [key, text] : also)
      (side == 0 ? coding.also_zero : coding.also_one).push_back(text);
  }
}

}  // namespace

bool HasLabel(LabelPair pair, const Label& label) {
  return pair[0]->value.key == label.value.key || pair[1]->value.key == label.value.key;
}

LabelOrder NaturalOrder(const Label& a, const Label& b) {
  auto [second_is_one, sure] = PolarityOf(a.value, b.value);
  const auto code_of = [](const Label& label) {
    return label.alias.empty() ? label.value.number : ValueOf(label.alias).number;
  };
  const std::optional<double> code_a = code_of(a);
  const std::optional<double> code_b = code_of(b);
  if (!sure && code_a && code_b && !(a.alias.empty() && b.alias.empty())) {
    sure = std::min(*code_a, *code_b) == 0 && std::max(*code_a, *code_b) == 1;
    if (sure || MeansNo(a.value) == MeansNo(b.value)) second_is_one = *code_a < *code_b;
  }
  return {second_is_one ? LabelPair{&a, &b} : LabelPair{&b, &a}, sure};
}

SharedLabelPairs::SharedLabelPairs(std::span<const Column> columns) {
  std::map<std::pair<std::string, std::string>, size_t> index;
  std::map<std::string, size_t> ticks;
  for (const Column& column : columns) {
    const std::vector<Label>& labels = column.tally.labels();
    if (IsTicked(column.tally)) {
      const size_t most = tick != nullptr ? ticks[tick->value.key] : 0;
      if (++ticks[labels[0].value.key] > most) tick = labels.data();
    }
    if (labels.size() != 2) continue;
    // What is said of one column does not hold for the others.
    const LabelPair pair = column.has_own_sides || column.fixed
                               ? NaturalOrder(labels[0], labels[1]).pair
                               : NamedOrder(labels[0], labels[1]);
    const auto [entry, is_new] =
        index.try_emplace({pair[0]->value.key, pair[1]->value.key}, pairs.size());
    if (is_new) pairs.emplace_back(pair, 0);
    ++pairs[entry->second].second;
  }
  std::ranges::stable_sort(pairs, std::greater(), &std::pair<LabelPair, size_t>::second);
}

bool IsTicked(const Tally& tally) {
  return tally.labels().size() == 1 && tally.blanks() > 0 && !MeansNo(tally.labels()[0].value);
}

bool HasManyValues(const Tally& tally) {
  constexpr size_t kLongestScale = 11;  // From 0 to 10.
  return tally.labels().size() > kLongestScale;
}

void CodeColumn(const RawTable& table, const SharedLabelPairs& shared, Column& column) {
  column.coding = Coder(table, shared, column).Decide();
  if (!column.coding) return;
  Coding& coding = *column.coding;
  const bool may_be_blank = coding.threshold || MeansNo(ValueOf(coding.zero), ValueOf(coding.one));
  column.blank_is_zero = BlankIsZero(coding) || (table.options.blank_is_zero && may_be_blank);
  if (column.fixed && table.for_model()) return;  // A model's own coding stays as it is.
  if (column.blank_is_zero) coding.zero.clear();
  RecordRules(column, coding);
}

void CheckCommas(const RawTable& table, const Column& column, const char* code) {
  const Label* label = column.tally.doubtful_comma();
  if (label == nullptr) return;
  table.Refuse(
      column, *label, code,
      Quote(label->text) +
          " has a comma that could be a decimal mark or set off thousands, and no other number of "
          "its "
          "column says which; save the file with decimal points, and no marks for thousands",
      {});
}

void RefuseStray(const RawTable& table, const Column& column, const Label& label, LabelPair usual) {
  std::vector<Remedy> remedies = {{"na", "", "if it means missing"}};
  if (label.is_number()) remedies.push_back({"threshold", "", "for ratings or counts"});
  table.Refuse(column, label, "stray-value",
               fmt::format("{} is neither {} nor {}", Quote(label.text), Quote(usual[0]->shown()),
                           Quote(usual[1]->shown())),
               remedies);
}

}  // namespace boltzlab
