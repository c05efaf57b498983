#include "core/io/customs.h"

#include <algorithm>
#include <map>
#include <string>

#include "core/io/polarity.h"

namespace boltzlab {
namespace {

void AddRating(const Column& column, Customs& customs) {
  const Tally& tally = column.tally;
  ++customs.ratings;
  if (column.HasManyValues()) ++customs.measures;
  const auto is_zero = [](const Label& label) { return label.value.number == 0; };
  if (std::ranges::any_of(tally.labels(), is_zero)) customs.ratings_have_zero = true;
  customs.highest_rating = std::max(customs.highest_rating, tally.missing_codes().Highest());
  for (const double code : tally.missing_codes().Suspects()) customs.suspect_codes.insert(code);
}

}  // namespace

Customs CustomsOf(std::span<const Column> columns, const Sides& sides) {
  Customs customs;
  std::map<std::pair<std::string, std::string>, size_t> index;
  std::map<std::string, size_t> ticks;
  for (const Column& column : columns) {
    const std::vector<Label>& labels = column.tally.labels();
    if (LooksLikeTickList(column.tally)) {
      ++customs.tick_lists;
    } else if (column.tally.blanks() > 0 && !labels.empty()) {
      ++customs.others_with_blanks;
    }
    if (IsRating(column.tally) && (column.chosen.wanted || !column.IdentifiesRows()))
      AddRating(column, customs);
    if (IsTicked(column.tally)) {
      const size_t most = customs.tick != nullptr ? ticks[customs.tick->value.key] : 0;
      if (++ticks[labels[0].value.key] > most) customs.tick = &labels[0];
    }
    if (labels.size() != 2) continue;
    const bool apart = !column.chosen.sides.empty() || column.chosen.variable.coding;
    const LabelOrder order = OrderOf(column, labels[0], labels[1], apart ? Sides() : sides);
    if (order.told && !OrderOf(column, labels[0], labels[1], {}).sure)
      customs.sides_settle_a_guess = true;
    const auto [entry, is_new] = index.try_emplace(
        {order.pair[0]->value.key, order.pair[1]->value.key}, customs.pairs.size());
    if (is_new) customs.pairs.emplace_back(order.pair, 0);
    ++customs.pairs[entry->second].second;
  }
  std::ranges::stable_sort(customs.pairs, std::greater(), &std::pair<LabelPair, size_t>::second);
  return customs;
}

bool LooksLikeTickList(const Tally& tally) {
  const std::vector<Label>& labels = tally.labels();
  const auto is_one = [](const Label& label) { return label.value.number && label.bit; };
  return IsTicked(tally) ||
         (tally.threshold() && tally.blanks() > 0 && !labels.empty() &&
          labels.size() < Tally::kMostLabels && std::ranges::all_of(labels, is_one));
}

bool IsRating(const Tally& tally) {
  return tally.threshold() && std::ranges::any_of(tally.labels(), [](const Label& label) {
           return label.value.number && !label.value.truth();
         });
}

bool IsTicked(const Tally& tally) {
  return tally.labels().size() == 1 && tally.blanks() > 0 && !MeansNo(tally.labels()[0].value);
}

}  // namespace boltzlab
