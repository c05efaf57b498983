#include "core/io/coding.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/base/check.h"
#include "core/io/customs.h"
#include "core/io/derived.h"
#include "core/io/polarity.h"
#include "core/io/suspicions.h"

namespace boltzlab {
namespace {

bool IsNumber(const Label& label) { return label.value.number.has_value(); }

std::string Shown(const Label& label) { return IsNumber(label) ? label.value.key : label.text; }

bool Holds(LabelPair pair, const Label& label) {
  return pair[0]->value.key == label.value.key || pair[1]->value.key == label.value.key;
}

ColumnVerdict SetAside(const std::string& why) {
  return {.remarks = {Note("column-set-aside", "set aside, as " + why)}};
}

// A label for the other side, where the table has only a marker or nothing.
std::string PartnerOf(const std::string& label) {
  const Value value = ValueOf(label);
  return value.truth() ? value.opposite() : "not " + label;
}

class Judge {
 public:
  Judge(const Column& column, const Customs& customs, const Judging& judging)
      : column_(column),
        name_(column.chosen.variable.name),
        fixed_(column.chosen.variable.coding),
        labels_(column.tally.labels()),
        sides_(column.chosen.sides.empty() ? judging.sides : column.chosen.sides),
        customs_(customs),
        judging_(judging) {}

  ColumnVerdict Decide() const {
    if (!labels_.empty() && !column_.chosen.wanted && HoldsIds(column_, customs_, judging_))
      return SetAside("it names the rows, or differs in every one");
    ColumnVerdict verdict = ByLabels();
    DecideBlanks(verdict);
    if (verdict.coding && !(fixed_ && judging_.for_model)) RecordRules(*verdict.coding);
    return verdict;
  }

 private:
  static Remedy AsMissing() { return {"na", "", "if it means missing"}; }
  static Remedy AsTicks() { return {"blank", "0", "if an empty cell means no"}; }
  static Remedy WhichIsOne() { return {"one", "LABEL", "to say which label is 1"}; }

  std::string PlaceOf(const Label& label) const { return judging_.cell_name(label.first, name_); }

  // A word that only the first row has may belong to the header.
  std::vector<Remedy> OrAsHeader(const Label& label, std::vector<Remedy> remedies) const {
    if (label.count == 1 && !IsNumber(label) && label.first.line == judging_.line_below_header) {
      remedies.push_back({"header-rows", "N", "if the header has several rows"});
    }
    return remedies;
  }

  [[noreturn]] void Refuse(const Label& label, const std::string& problem,
                           std::vector<Remedy> remedies = {}) const {
    throw InputError(Diagnostic{.code = "stray-value",
                                .place = PlaceOf(label),
                                .message = Quote(label.text) + " " + problem,
                                .remedies = OrAsHeader(label, std::move(remedies))});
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
    if (ranked.size() <= 4 && rare)
      RefuseStray(stray, OrderOf(column_, *ranked[0], *ranked[1], {}).pair);

    const bool numbers = std::ranges::all_of(ranked.begin(), ranked.begin() + 3,
                                             [](const Label* label) { return IsNumber(*label); });
    std::ranges::sort(ranked, {}, [](const Label* label) {
      return std::pair(label->value.number, label->value.key);
    });
    std::vector<std::string> shown;
    for (const Label* label : ranked) shown.push_back(Shown(*label));
    std::vector<Remedy> remedies = {{"threshold", "T", "to count T or more as 1"}};
    if (!numbers) {
      remedies = {{"na", "", "for a value that means missing"},
                  {"one", "LABEL", "for each label that is 1"},
                  {"zero", "LABEL", "for each that is 0"}};
    }
    if (!judging_.clustered && (column_.HasManyValues() || (!numbers && ranked.size() > 4)))
      remedies.push_back({"cluster", name_, "if it holds IDs"});
    remedies.push_back({"drop", "", "to leave the column out"});
    throw InputError(
        Diagnostic{.code = "many-values",
                   .place = PlaceOf(stray),
                   .message = "this column has more than two values: " + QuoteSome(shown),
                   .remedies = OrAsHeader(stray, remedies)});
  }

  // So that a second file is read as this one was.
  void RecordRules(Coding& coding) const {
    if (IsMarker(coding.one))
      coding.one = ValueOf(coding.zero).missing() ? "1" : PartnerOf(coding.zero);
    if (IsMarker(coding.zero)) coding.zero = PartnerOf(coding.one);
    coding.missing = column_.chosen.rules.missing_keys;
    for (const std::string& word : column_.tally.synonyms()) {
      const bool one = ValueOf(word).truth() == ValueOf(coding.one).truth();
      (one ? coding.also_one : coding.also_zero).push_back(word);
    }
    for (const bool side : {false, true}) {
      for (const std::string& text : column_.chosen.rules.sides[side]) {
        const Value value = ValueOf(text);
        const bool seen = value.missing() || column_.tally.Saw(value.key);
        const bool kept = coding.threshold
                              ? OverrulesThreshold(value) && (seen || value.number)
                              : seen && value.key != ValueOf(side ? coding.one : coding.zero).key;
        if (kept || IsMarker(text))
          (side ? coding.also_one : coding.also_zero).push_back(CleanText(text));
      }
    }
  }

  ColumnVerdict ByLabels() const {
    if (labels_.empty()) return WithoutLabels();
    const std::optional<double> threshold = column_.tally.threshold();
    if (threshold && (fixed_ || std::ranges::any_of(labels_, IsNumber) ||
                      std::ranges::all_of(labels_, &Label::marker))) {
      return ByThreshold(*threshold);
    }
    if (fixed_) return ByFixedLabels(*fixed_);
    if (labels_.size() > 2) RefuseManyLabels();
    return labels_.size() == 2 ? ByTwoLabels() : ByOneLabel();
  }

  ColumnVerdict WithoutLabels() const {
    const bool never_ticked =
        judging_.blank_is_zero && column_.tally.blanks() > 0 && !column_.chosen.padding;
    if (fixed_) return {fixed_};
    if (never_ticked) {
      if (customs_.tick != nullptr && !IsNumber(*customs_.tick))
        return {Coding{"", Shown(*customs_.tick)}};
      return {Coding{.threshold = column_.tally.threshold()}};
    }
    if (column_.chosen.wanted) return {Coding()};
    return column_.chosen.padding ? ColumnVerdict() : SetAside("it is empty");
  }

  ColumnVerdict ByThreshold(double threshold) const {
    const auto word = std::ranges::find_if(
        labels_, [](const Label& label) { return !IsNumber(label) && !label.side; });
    const Label& other = word != labels_.end() ? *word : column_.tally.other_words();
    if (other.count > 0) {
      Refuse(other, "is not a number, so the threshold cannot apply",
             {AsMissing(), {"zero", "LABEL", "if it means none"}});
    }
    if (const Label* doubtful = column_.tally.doubtful_comma())
      Refuse(*doubtful, std::string(DecimalCommas::kProblem));
    ColumnVerdict verdict{fixed_.value_or(Coding{.threshold = threshold})};
    const auto is_overruled = [&](const Label& label) {
      return column_.SideOf(label, sides_).value_or(label.bit) != label.bit;
    };
    if (!judging_.for_model && std::ranges::any_of(labels_, is_overruled)) {
      if (!column_.chosen.sides.empty()) {
        throw InputError("column {} has a threshold, which contradicts the label that was named",
                         Quote(name_));
      }
      if (!fixed_ && labels_.size() <= 2) {
        verdict.remarks.push_back(
            Warning("threshold-overrules", "its threshold overrules the label that was named",
                    {{"one", "NAME=LABEL", "to code a column by its labels"}}));
      }
    }
    CheckThreshold(column_, customs_, judging_, verdict.remarks);
    return verdict;
  }

  // One way of writing no and yes may stand for another, but not beside it.
  ColumnVerdict ByFixedLabels(const Coding& coding) const {
    const Value zero = ValueOf(coding.zero);
    const Value one = ValueOf(coding.one);
    const auto side_of = [&](const Label& label) -> std::optional<bool> {
      if (label.side) return label.side;
      if (!BlankIsZero(coding))
        return zero.truth() == false && one.truth() == true ? label.value.truth() : std::nullopt;
      if (one.truth() == true && label.value.truth() == true) return true;
      return MeansNo(label.value, one) ? std::optional(false) : std::nullopt;
    };
    std::vector<Label> labels = labels_;
    std::ranges::stable_partition(labels,
                                  [](const Label& label) { return label.side.has_value(); });
    std::array<bool, 2> seen{};
    for (const Label& label : labels) {
      const std::optional<bool> side = side_of(label);
      if (side && !std::exchange(seen[*side ? 1 : 0], true)) continue;
      std::vector<Remedy> remedies = {AsMissing(), {"one", "LABEL", "if it stands for 1"}};
      if (label.value.key == "0" || label.value.key == "1")
        remedies = {{"coded", "", "if the file holds 0 and 1, as samples do"}};
      Refuse(label,
             fmt::format("is neither {} nor {}",
                         BlankIsZero(coding) ? "an empty cell" : Quote(coding.zero),
                         Quote(coding.one)),
             remedies);
    }
    return {coding, side_of(labels_[0]) != labels_[0].bit};
  }

  ColumnVerdict ByTwoLabels() const {
    const auto [pair, sure, told] = OrderOf(column_, labels_[0], labels_[1], sides_);
    ColumnVerdict verdict{Coding{Shown(*pair[0]), Shown(*pair[1])}, pair[0]->bit};
    for (const Label* label : pair) {
      if (label->joined_marker == (label != pair[1]))
        Refuse(*label, "would be on both sides, with the marker that was named", {WhichIsOne()});
    }
    if (told) {
      WarnIfReversedInPassing(pair, verdict);
      return verdict;
    }
    if (column_.codes.empty()) RefuseLoneSlip(pair);
    const bool first_is_plain = pair[0]->value.truth().has_value();
    const bool numbers = IsNumber(*pair[0]) && IsNumber(*pair[1]);
    for (size_t i = 0; i < 2; ++i) {
      if (PassesForNoAnswer(pair[i]->value, pair[1 - i]->value)) {
        Refuse(*pair[i],
               fmt::format("is all that stands beside {}, and may mean that there is no answer",
                           Quote(Shown(*pair[1 - i]))),
               {AsMissing(), WhichIsOne()});
      }
    }
    const Label& odd = *pair[first_is_plain ? 1 : 0];
    // 1 and 2, or F and M, are a pair, though one of them has a meaning by itself.
    const bool partners = numbers ? !sure : sure || odd.text.size() == 1;
    if (first_is_plain != pair[1]->value.truth().has_value() && !partners) {
      verdict.remarks.push_back(Warning("odd-label", Quote(odd.text) + " is taken for a label",
                                        OrAsHeader(odd, {AsMissing(), WhichIsOne()})));
    } else if (!sure) {
      verdict.remarks.push_back(Warning("guessed-coding",
                                        fmt::format("it is a guess that {} is 0 and {} is 1",
                                                    Quote(Shown(*pair[0])), Quote(Shown(*pair[1]))),
                                        {WhichIsOne()}));
    }
    return verdict;
  }

  // The F of a column of F and M is also the FALSE of others.
  void WarnIfReversedInPassing(LabelPair pair, ColumnVerdict& verdict) const {
    if (!column_.chosen.sides.empty() || !customs_.sides_settle_a_guess) return;
    const LabelOrder plain = OrderOf(column_, labels_[0], labels_[1], {});
    if (!plain.sure || plain.pair == pair) return;
    verdict.remarks.push_back(
        Warning("reversed-coding",
                fmt::format("the label that was named applies here too, so {} is 0 and {} is 1",
                            Quote(Shown(*pair[0])), Quote(Shown(*pair[1]))),
                {{"one", "NAME=LABEL", "to speak of one column"}}));
  }

  // A column that is constant but for one slip has two labels too.
  void RefuseLoneSlip(LabelPair pair) const {
    for (size_t i = 0; i < 2; ++i) {
      const Label& lone = *pair[i];
      const Label& other = *pair[1 - i];
      if (lone.count > 1 || lone.value.truth()) continue;
      const auto& [usual, columns] = customs_.pairs.front();
      if (columns > 1 && Holds(usual, other) && !Holds(usual, lone)) RefuseStray(lone, usual);
      if (!IsNumber(lone) && IsNumber(other)) {
        Refuse(lone, "stands alone in a column of numbers", {AsMissing()});
      }
    }
  }

  // Whether a lone 1 is the high of 0/1 or the low of 1/2, only the other columns can say.
  ColumnVerdict ByOneLabel() const {
    const Label& only = labels_[0];
    const auto beside = [&](const std::string& partner, bool side) {
      return ColumnVerdict{side ? Coding{partner, Shown(only)} : Coding{Shown(only), partner},
                           side != only.bit};
    };
    std::optional<bool> side = column_.SideOf(only, sides_);
    if (const Sides& own = column_.chosen.sides; !own.empty()) {
      side = side.value_or(own.one.empty());
      const std::vector<std::string>& partners = *side ? own.zero : own.one;
      if (!partners.empty()) return beside(CleanText(partners[0]), *side);
    }
    const bool as_the_ticks =
        customs_.tick != nullptr && customs_.tick->value.key == only.value.key;
    if (judging_.blank_is_zero && side != false && (IsTicked(column_.tally) || as_the_ticks)) {
      return beside("", true);
    }
    for (const auto& [pair, columns] : customs_.pairs) {
      if (!Holds(pair, only)) continue;
      const bool second = pair[1]->value.key == only.value.key;
      return beside(Shown(*pair[second ? 0 : 1]), side.value_or(second));
    }
    if (const std::optional<bool> truth = only.value.truth()) {
      return beside(only.value.opposite(), side.value_or(*truth));
    }
    if (side) {
      const std::vector<std::string>& partners = *side ? sides_.zero : sides_.one;
      return beside(partners.size() == 1 ? CleanText(partners[0]) : "not " + Shown(only), *side);
    }
    if (column_.chosen.wanted) {
      Refuse(only, "is the column's only value, and could be either 0 or 1",
             {IsTicked(column_.tally) ? AsTicks() : WhichIsOne()});
    }
    if (IsTicked(column_.tally)) return {};  // DecideBlanks has more to say.
    return {.remarks = {Warning("column-set-aside",
                                "set aside, as its only value is " + Quote(only.text),
                                {{"one", "LABEL", "to keep it as a constant"}})}};
  }

  void DecideBlanks(ColumnVerdict& verdict) const {
    std::optional<Coding>& coding = verdict.coding;
    const size_t blanks = column_.tally.blanks();
    if (coding && BlankIsZero(*coding)) {
      verdict.blank_is_zero = true;
    } else if (coding && judging_.blank_is_zero) {
      verdict.blank_is_zero =
          coding->threshold || MeansNo(ValueOf(coding->zero), ValueOf(coding->one));
      // A model's own coding stays as it is.
      if (verdict.blank_is_zero && (!fixed_ || !judging_.for_model)) coding->zero.clear();
      if (!verdict.blank_is_zero && blanks > 0) {
        verdict.remarks.push_back(
            Warning("blank-stays-missing",
                    "its label for 0 does not mean no, so its empty cells stay missing"));
      }
    } else if (!judging_.for_model && LooksLikeTickList(column_.tally)) {
      const std::string cells =
          coding && coding->threshold ? "counts as 1" : "holds " + Quote(Shown(labels_[0]));
      if (!judging_.blank_is_missing && customs_.tick_lists > customs_.others_with_blanks &&
          (coding || labels_[0].count > 1)) {
        RefuseColumn(column_, judging_, "tick-list",
                     fmt::format("every cell {} or is empty, as in a tick list", cells),
                     {AsTicks(), {"blank", "missing", "if it is unknown"}});
      }
      if (coding && judging_.blank_is_missing) return;
      verdict.remarks.push_back(Warning(
          "tick-list",
          fmt::format("{}every cell {} or is empty, and empty cells are taken to be missing",
                      coding ? "" : "set aside, as ", cells),
          {AsTicks()}));
    }
  }

  const Column& column_;
  const std::string& name_;
  const std::optional<Coding>& fixed_;
  const std::vector<Label>& labels_;
  const Sides& sides_;
  const Customs& customs_;
  const Judging& judging_;
};

// A label that is nowhere is a slip of the person's, and would leave a guess in force.
void CheckSides(std::span<const Column> columns, const Sides& sides, bool of_one_column) {
  for (const bool one : {false, true}) {
    for (const std::string& text : one ? sides.one : sides.zero) {
      const auto has_it = [&](const Column& column) {
        const std::vector<Label>& labels = column.tally.labels();
        // The label of a constant column may be the other one.
        return column.tally.Saw(KeyOf(text)) ||
               (of_one_column && labels.size() < 2 && !ValueOf(text).missing()) ||
               std::ranges::any_of(
                   labels, [&](const Label& label) { return column.IsCalled(label, text); });
      };
      if (std::ranges::any_of(columns, has_it)) continue;
      std::vector<std::string> labels;
      for (const Label& label : columns[0].tally.labels()) labels.push_back(Shown(label));
      throw InputError(Diagnostic{
          .code = "bad-option",
          .option = one ? "one" : "zero",
          .message =
              of_one_column
                  ? fmt::format("names {}, but column {} has {}", Quote(text),
                                Quote(columns[0].chosen.variable.name), QuoteSome(labels))
                  : fmt::format("names {}, which is neither a label of any column nor NAME=LABEL",
                                Quote(text))});
    }
  }
}

// The first fault in full, and the names of all the columns that have one.
[[noreturn]] void RefuseTogether(Diagnostic first, std::span<const std::string> names) {
  constexpr size_t kMostNamed = 500;
  if (names.size() > 1) {
    first.message += fmt::format(". In all, {} columns cannot be read as they are: {}",
                                 names.size(), QuoteSome(names, kMostNamed));
    first.remedies.push_back({"columns", "FIRST:LAST", "to choose the variables"});
  }
  throw InputError(std::move(first));
}

}  // namespace

std::vector<ColumnVerdict> JudgeColumns(std::span<const Column> columns, const Judging& judging) {
  if (!judging.for_model) CheckSides(columns, judging.sides, false);
  const Customs customs = CustomsOf(columns, judging.sides);
  const std::map<size_t, std::string> totals = FindTotals(columns);
  std::vector<ColumnVerdict> verdicts;
  std::optional<Diagnostic> first_fault;
  std::vector<std::string> at_fault;
  for (size_t c = 0; c < columns.size(); ++c) {
    const Column& column = columns[c];
    if (!judging.for_model) CheckSides({&column, 1}, column.chosen.sides, true);
    try {
      verdicts.push_back(Judge(column, customs, judging).Decide());
      if (totals.contains(c) && verdicts.back().coding)
        CheckTotal(column, totals.at(c), judging, verdicts.back().remarks);
    } catch (const InputError& error) {
      if (!first_fault) first_fault = error.diagnostic();
      at_fault.push_back(column.chosen.variable.name);
    }
  }
  if (first_fault) RefuseTogether(*first_fault, at_fault);
  return verdicts;
}

}  // namespace boltzlab
