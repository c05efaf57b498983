#include "experiments/harness/shifts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/base/statistics.h"
#include "core/base/text.h"
#include "experiments/harness/pooling.h"

namespace boltzlab {
namespace {

// The value of an estimate in a pair of rows, on the scale on which it is compared.
struct Observation {
  RowPair rows;
  ReplicatePair value;
};

// An estimate, as it stands or against the other arms, with a mean for each row of one replicate.
struct View {
  Names arm;  // Empty for the values as they stand.
  std::vector<MeanPair> means;
  std::vector<size_t> rows;   // Of the run: one for each mean, to label it.
  std::vector<double> sizes;  // What a tolerance is a share of.
  size_t single_draws = 0;
};

// Each has an equal share of the false alarms, so the few broad tests are the keenest.
enum Breadth : uint8_t { kWhole, kOneKey, kOneRow, kBreadths };

// The means that one test pools: those that agree in `keys`.
struct Slice {
  const View* view = nullptr;
  Breadth breadth = kWhole;
  Names keys;
  std::vector<size_t> means;
};

// The least shifts that would fail, on an estimate's own scale.
struct Sensitivity {
  double everywhere = HUGE_VAL;
  std::map<std::string, double> by_arm;  // Of the schema's first kind of arm.
  double largest_value = 0;
};

// Gives equal texts equal numbers, from 0.
class Numbering {
 public:
  size_t operator()(Names texts) {
    return numbers_.try_emplace(std::move(texts), numbers_.size()).first->second;
  }

 private:
  std::map<Names, size_t> numbers_;
};

// The items for which `row_of` gives rows that agree in `keys`, in order of first appearance.
template <class RowOf>
std::vector<std::vector<size_t>> GroupBy(const Table& table, const Names& keys, size_t items,
                                         RowOf row_of) {
  Numbering numbering;
  std::vector<std::vector<size_t>> groups;
  for (size_t i = 0; i < items; ++i) {
    const size_t group = numbering(KeyTexts(table, row_of(i), keys));
    groups.resize(std::max(groups.size(), group + 1));
    groups[group].push_back(i);
  }
  return groups;
}

class EstimateTests {
 public:
  EstimateTests(const ShiftSearch& search, const Estimate& estimate)
      : search_(search),
        estimate_(estimate),
        keys_(Without(search.schema.keys, {kReplicateKey})),
        relative_(estimate.relative_above > 0) {
    const std::vector<Observation> observations = Observe();
    views_.push_back(Summarize(observations, {}));
    // A baseline would cancel between arms, and stated errors say nothing of a difference.
    if (!estimate.baseline.empty() || !estimate.se_column.empty()) return;
    for (const Names& declared : search.schema.arms) {
      const Names arm = Among(declared, keys_);
      if (!arm.empty()) views_.push_back(Summarize(AgainstOtherArms(observations, arm), arm));
    }
  }

  size_t single_draws() const { return views_[0].single_draws; }

  void Run(double false_alarm, TableCheck& check, Sensitivity& sensitivity) const {
    std::vector<Slice> slices;
    for (const View& view : views_) AddSlices(view, slices);
    std::array<double, kBreadths> counts{};
    for (const Slice& slice : slices) ++counts.at(slice.breadth);
    const auto used = std::ranges::count_if(counts, [](double count) { return count > 0; });
    for (const Slice& slice : slices) {
      const double level = false_alarm / (static_cast<double>(used) * counts.at(slice.breadth));
      Record(slice, Test(slice, level, check), sensitivity);
    }
    for (const double size : views_[0].sizes) {
      sensitivity.largest_value = std::max(sensitivity.largest_value, relative_ ? M_LN2 : size);
    }
  }

 private:
  std::optional<double> ValueIn(const Table& table, size_t row) const {
    const Cell& cell = table.At(row, estimate_.column);
    const Cell baseline = estimate_.baseline.empty() ? 0 : table.At(row, estimate_.baseline);
    if (!IsFinite(cell) || !IsFinite(baseline)) return std::nullopt;
    const double value = cell.number() - baseline.number();
    // The logarithm, but for small and negative values.
    return relative_ ? std::asinh(value / estimate_.relative_above) : value;
  }

  std::vector<Observation> Observe() const {
    const Names replicate = Among({kReplicateKey}, search_.schema.keys);
    Numbering numbering;
    std::vector<Observation> observations;
    for (const RowPair rows : search_.pairs) {
      const std::optional<double> run = ValueIn(search_.run, rows.run);
      const std::optional<double> reference = ValueIn(search_.reference, rows.reference);
      if (!run || !reference) continue;
      observations.push_back(
          {rows, {numbering(KeyTexts(search_.run, rows.run, replicate)), *run, *reference}});
    }
    return observations;
  }

  std::vector<std::vector<size_t>> Groups(const std::vector<Observation>& observations,
                                          const Names& keys) const {
    return GroupBy(search_.run, keys, observations.size(),
                   [&](size_t i) { return observations[i].rows.run; });
  }

  std::vector<Observation> AgainstOtherArms(const std::vector<Observation>& observations,
                                            const Names& arm) const {
    std::vector<Observation> contrasts;
    for (const auto& group : Groups(observations, Without(search_.schema.keys, arm))) {
      if (group.size() < 2) continue;
      ReplicatePair sum;
      for (const size_t i : group) {
        sum.run += observations[i].value.run;
        sum.reference += observations[i].value.reference;
      }
      const auto others = static_cast<double>(group.size() - 1);
      for (const size_t i : group) {
        ReplicatePair& value = contrasts.emplace_back(observations[i]).value;
        value.run -= (sum.run - value.run) / others;
        value.reference -= (sum.reference - value.reference) / others;
      }
    }
    return contrasts;
  }

  MeanPair StatedMeans(const Observation& observation) const {
    const auto& [rows, value] = observation;
    const Cell& count = search_.reference.At(rows.reference, estimate_.count_column);
    const Cell& ours = search_.run.At(rows.run, estimate_.se_column);
    const Cell& theirs = search_.reference.At(rows.reference, estimate_.se_column);
    if (!IsFinite(count) || !IsFinite(ours) || !IsFinite(theirs)) return {};
    // With no draws to tell otherwise, the errors of a stratum are taken to move together.
    return {.count = count.number(),
            .run = value.run,
            .reference = value.reference,
            .errors = {{0, std::abs(ours.number()), std::abs(theirs.number())}}};
  }

  View Summarize(const std::vector<Observation>& observations, const Names& arm) const {
    const Names independent = Among(search_.schema.independent, keys_);
    Numbering strata;
    View view{arm};
    for (const auto& group : Groups(observations, keys_)) {
      const Observation& first = observations[group[0]];
      std::vector<ReplicatePair> values;
      double size = 0;
      for (const size_t i : group) {
        values.push_back(observations[i].value);
        size +=
            std::abs(search_.reference.Number(observations[i].rows.reference, estimate_.column));
      }
      MeanPair means = estimate_.se_column.empty() ? MeansOf(values) : StatedMeans(first);
      if (means.count < 2) {
        ++view.single_draws;
        continue;
      }
      means.stratum = strata(KeyTexts(search_.run, first.rows.run, independent));
      means.least_sd = estimate_.least_sd;
      view.means.push_back(std::move(means));
      view.rows.push_back(first.rows.run);
      view.sizes.push_back(relative_ ? 1 : size / static_cast<double>(group.size()));
    }
    ChooseWeights(view.means);
    return view;
  }

  void AddSlices(const View& view, std::vector<Slice>& slices) const {
    std::set<std::vector<size_t>> seen;
    const auto add = [&](Breadth breadth, const Names& keys) {
      const auto row_of = [&](size_t i) { return view.rows[i]; };
      for (std::vector<size_t>& means : GroupBy(search_.run, keys, view.means.size(), row_of)) {
        if (seen.insert(means).second) slices.push_back({&view, breadth, keys, std::move(means)});
      }
    };
    add(kWhole, view.arm);
    for (const std::string& key : Without(keys_, view.arm)) {
      Names keys = view.arm;
      keys.push_back(key);
      add(kOneKey, keys);
    }
    add(kOneRow, keys_);
  }

  // Returns the least shift that would fail.
  double Test(const Slice& slice, double level, TableCheck& check) const {
    const View& view = *slice.view;
    const PooledShift shift = Pool(view.means, slice.means);
    double size = 0;
    double weight = 0;
    for (const size_t i : slice.means) {
      size += view.means[i].weight * view.sizes[i];
      weight += view.means[i].weight;
    }
    const double critical = StudentCritical(level, shift.degrees_of_freedom);
    const double limit =
        critical * shift.se + std::max(search_.tolerance, 1e-12) * (size / weight + 0.01);
    const double gap = std::abs(shift.run - shift.reference);
    ++check.comparisons;
    // Values so large that their squares overflow must not hide in their own spread.
    if (!std::isfinite(limit) || gap > limit) {
      check.failures.push_back(
          {fmt::format("{}: {}, tolerance {} ({:.1f} standard errors)", Where(slice),
                       What(slice, shift), Amount(limit), critical),
           estimate_.column, std::isfinite(limit) ? gap / limit : HUGE_VAL});
    }
    return limit;
  }

  void Record(const Slice& slice, double limit, Sensitivity& sensitivity) const {
    if (slice.view->arm.empty() && slice.breadth != kOneRow) {
      sensitivity.everywhere = std::min(sensitivity.everywhere, limit);
    }
    if (search_.schema.arms.empty() || slice.breadth == kOneRow) return;
    const Names& arm = search_.schema.arms[0];
    if (!Without(arm, slice.keys).empty() || (!slice.view->arm.empty() && slice.view->arm != arm))
      return;
    const std::string label = RowLabel(search_.run, slice.view->rows[slice.means[0]], arm);
    double& least = sensitivity.by_arm.try_emplace(label, limit).first->second;
    least = std::min(least, limit);
  }

  std::string Label(const Slice& slice) const {
    return RowLabel(search_.run, slice.view->rows[slice.means[0]],
                    slice.means.size() == 1 ? keys_ : slice.keys);
  }

  std::string Where(const Slice& slice) const {
    if (slice.means.size() == 1) return fmt::format("row ({})", Label(slice));
    return slice.keys.empty() ? "all rows" : fmt::format("rows ({})", Label(slice));
  }

  std::string What(const Slice& slice, const PooledShift& shift) const {
    std::string subject = estimate_.column;
    if (!estimate_.baseline.empty()) subject += " less " + estimate_.baseline;
    if (!slice.view->arm.empty()) subject += " against the others of its replicate";
    if (relative_) {
      return fmt::format("{} is {:.3g} times the reference's", subject,
                         std::exp(shift.run - shift.reference));
    }
    return fmt::format("the mean of {} is {:.6g}, reference {:.6g}", subject, shift.run,
                       shift.reference);
  }

  std::string Amount(double shift) const {
    return relative_ ? fmt::format("{:.3g} times", std::exp(shift)) : fmt::format("{:.3g}", shift);
  }

  const ShiftSearch& search_;
  const Estimate& estimate_;
  Names keys_;  // Without the replicate.
  bool relative_;
  std::vector<View> views_;
};

// "0.012 (0.003)", or "x1.4".
std::string Amounts(bool relative, const Sensitivity& sensitivity) {
  const auto amount = [&](double shift) {
    return relative ? fmt::format("x{:.3g}", std::exp(shift)) : fmt::format("{:.2g}", shift);
  };
  double hardest = 0;
  for (const auto& [arm, least] : sensitivity.by_arm) hardest = std::max(hardest, least);
  return amount(sensitivity.everywhere) + (hardest > 0 ? " (" + amount(hardest) + ")" : "");
}

}  // namespace

bool FindShifts(const ShiftSearch& search, TableCheck& check) {
  const std::vector<Estimate>& estimates = search.schema.estimates;
  std::map<std::pair<std::string, bool>, Sensitivity> sensitivities;
  std::map<std::string, size_t> single_draws;
  for (const Estimate& estimate : estimates) {
    const EstimateTests tests(search, estimate);
    tests.Run(search.false_alarm / static_cast<double>(estimates.size()), check,
              sensitivities[{estimate.column, estimate.relative_above > 0}]);
    single_draws[estimate.column] = tests.single_draws();
  }
  size_t untested = 0;
  for (const auto& [column, count] : single_draws) untested += count;
  if (untested > 0) {
    check.notes.push_back(
        fmt::format("{} values have one replicate, so no error to compare by", untested));
  }
  Names seen;
  Names unseen;
  for (const auto& [scale, sensitivity] : sensitivities) {
    if (!std::isfinite(sensitivity.everywhere) || sensitivity.largest_value == 0) continue;
    (sensitivity.everywhere < sensitivity.largest_value ? seen : unseen)
        .push_back(scale.first + " " + Amounts(scale.second, sensitivity));
  }
  const std::string where =
      search.schema.arms.empty()
          ? "all rows"
          : fmt::format("all rows (or for one value of {})", Join(search.schema.arms[0], " and "));
  Names parts;
  if (!seen.empty())
    parts.push_back(fmt::format("sees a shift in {} of {}", where, Join(seen, ", ")));
  if (!unseen.empty()) {
    parts.push_back("needs a shift larger than the values themselves in " + Join(unseen, ", "));
  }
  check.power = Join(parts, "; ");
  return !seen.empty();
}

}  // namespace boltzlab
