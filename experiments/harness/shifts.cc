#include "experiments/harness/shifts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/base/text.h"

namespace boltzlab {
namespace {

// A number for each run.
struct Pair {
  double run = 0;
  double reference = 0;

  void Add(const Pair& other, double factor) {
    run += factor * other.run;
    reference += factor * other.reference;
  }
  double squares() const { return Square(run) + Square(reference); }
};

// An estimate in each row, on the scale on which it is compared.
using Values = std::vector<std::optional<Pair>>;

// The mean, in both runs, over rows that differ only in their replicate.
struct Mean {
  size_t stratum = 0;  // Means of different strata are independent.
  double count = 0;
  Pair value;
  std::map<size_t, Pair> errors;  // By replicate. Their squares add up to the squared errors.
  double size = 0;                // What a tolerance is a share of.
  double weight = 0;
};

// An estimate, as it stands or against the other arms.
struct View {
  Names arm;  // Empty for the values as they stand.
  std::vector<Mean> means;
  Table keys;  // A row for each mean.
};

// The means that one test pools: those that agree in `keys`.
struct Slice {
  const View* view = nullptr;
  Names keys;
  RowNumbers means;
};

// For each row, the number of its group.
std::vector<size_t> GroupNumbers(const Table& table, const Names& keys) {
  std::vector<size_t> numbers(table.size());
  const std::vector<RowNumbers> groups = GroupRows(table, keys);
  for (size_t g = 0; g < groups.size(); ++g) {
    for (const size_t row : groups[g]) numbers[row] = g;
  }
  return numbers;
}

void ChooseWeights(std::vector<Mean>& means, double least_sd) {
  std::vector<double> variances;  // Of one draw, around the mean of both runs.
  for (const Mean& mean : means) {
    double squares = 0;
    for (const auto& [replicate, error] : mean.errors) squares += error.squares();
    variances.push_back(squares * (mean.count - 1) / 2 +
                        Square(mean.value.run - mean.value.reference) / 4 + Square(least_sd));
  }
  std::vector<double> sorted = variances;
  std::ranges::sort(sorted);
  for (size_t i = 0; i < means.size(); ++i) {
    // A variance from few draws may be small by chance, so it is drawn towards the typical one.
    const double typical = std::max(sorted[sorted.size() / 2], 1e-30);
    means[i].weight = means[i].count / (variances[i] + typical / means[i].count);
  }
}

struct Pooled {
  Pair value;
  double size = 0;
  double se = 0;  // Of the difference between the runs.
  double degrees_of_freedom = 0;
};

Pooled Pool(const Slice& slice, double least_sd) {
  struct Stratum {
    std::map<size_t, Pair> errors;  // Of the weighted sum, by replicate.
    double least_variance = 0;
    double fewest_draws = HUGE_VAL;
  };
  double total_weight = 0;
  for (const size_t i : slice.means) total_weight += slice.view->means[i].weight;
  Pooled pooled;
  std::map<size_t, Stratum> strata;
  for (const size_t i : slice.means) {
    const Mean& mean = slice.view->means[i];
    const double share = mean.weight / total_weight;
    pooled.value.Add(mean.value, share);
    pooled.size += share * mean.size;
    Stratum& stratum = strata[mean.stratum];
    for (const auto& [replicate, error] : mean.errors) stratum.errors[replicate].Add(error, share);
    stratum.least_variance += 2 * Square(share * least_sd) / mean.count;
    stratum.fewest_draws = std::min(stratum.fewest_draws, mean.count);
  }
  // Satterthwaite's approximation. Both runs draw from one distribution, so their variances pool.
  double variance = 0;
  double spread = 0;
  for (const auto& [number, stratum] : strata) {
    double own = 0;
    for (const auto& [replicate, error] : stratum.errors) own += error.squares();
    own = std::max({own, stratum.least_variance, 1e-100});
    variance += own;
    spread += Square(own) / (2 * (stratum.fewest_draws - 1));
  }
  pooled.se = std::sqrt(variance);
  pooled.degrees_of_freedom = std::isfinite(spread) ? Square(variance) / spread : 1;
  return pooled;
}

// The least shifts that would fail, on an estimate's own scale.
struct Sensitivity {
  double everywhere = HUGE_VAL;
  std::map<std::string, double> by_arm;  // Of the schema's first kind of arm.
  double largest_value = 0;
};

class EstimateTests {
 public:
  EstimateTests(const TableSchema& schema, const MatchedRows& rows, const Estimate& estimate)
      : schema_(schema),
        rows_(rows),
        estimate_(estimate),
        keys_(Without(schema.keys, {kReplicateKey})),
        relative_(estimate.relative_above > 0) {
    Values values(rows.run.size());
    for (size_t r = 0; r < values.size(); ++r) {
      const Pair pair{ValueIn(rows.run, r), ValueIn(rows.reference, r)};
      if (std::isfinite(pair.run) && std::isfinite(pair.reference)) values[r] = pair;
    }
    AddView(values, {});
    // A baseline would cancel between arms, and stated errors say nothing of a difference.
    if (!estimate.baseline.empty() || !estimate.se_column.empty()) return;
    for (const Names& declared : schema.arms) {
      const Names arm = Among(declared, keys_);
      if (!arm.empty()) AddView(AgainstOtherArms(values, arm), arm);
    }
  }

  size_t single_draws() const { return single_draws_; }

  void Run(double false_alarm, double tolerance, TableCheck& check, Sensitivity& seen) const {
    // Each breadth has an equal share of the false alarms, so the few broad tests are the keenest.
    const std::map<Breadth, std::vector<Slice>> slices = Slices();
    for (const auto& [breadth, own] : slices) {
      for (const Slice& slice : own) {
        const double level = false_alarm / static_cast<double>(slices.size() * own.size());
        const double limit = Test(slice, level, tolerance, check);
        if (breadth != Breadth::kOneRow) Record(slice, limit, seen);
      }
    }
    for (const Mean& mean : views_[0].means) {
      seen.largest_value = std::max(seen.largest_value, relative_ ? M_LN2 : mean.size);
    }
  }

 private:
  enum class Breadth : uint8_t { kWhole, kOneKey, kOneRow };

  static double NumberIn(const Table& table, size_t row, const std::string& column) {
    return table.At(row, column).is_number() ? table.Number(row, column) : NAN;
  }

  double ValueIn(const Table& table, size_t row) const {
    const double value =
        NumberIn(table, row, estimate_.column) -
        (estimate_.baseline.empty() ? 0 : NumberIn(table, row, estimate_.baseline));
    // The logarithm, but for small and negative values.
    return relative_ ? std::asinh(value / estimate_.relative_above) : value;
  }

  Values AgainstOtherArms(const Values& values, const Names& arm) const {
    Values contrasts(values.size());
    for (const RowNumbers& group : GroupRows(rows_.run, Without(schema_.keys, arm))) {
      std::map<size_t, Pair> known;
      for (const size_t r : group) {
        if (const std::optional<Pair>& value = values[r]) known[r] = *value;
      }
      for (auto [r, contrast] : known) {
        for (const auto& [other, value] : known) {
          if (other != r) contrast.Add(value, -1 / static_cast<double>(known.size() - 1));
        }
        if (known.size() > 1) contrasts[r] = contrast;
      }
    }
    return contrasts;
  }

  void AddView(const Values& values, const Names& arm) {
    const auto replicates = GroupNumbers(rows_.run, Among({kReplicateKey}, schema_.keys));
    const auto strata = GroupNumbers(rows_.run, Among(schema_.independent, keys_));
    View& view = views_.emplace_back(View{arm, {}, Table(rows_.run.columns())});
    for (RowNumbers group : GroupRows(rows_.run, keys_)) {
      std::erase_if(group, [&](size_t r) { return !values[r]; });
      if (group.empty()) continue;
      Mean mean{strata[group[0]], static_cast<double>(group.size())};
      for (const size_t r : group) {
        mean.value.Add(values[r].value_or(Pair()), 1 / mean.count);
        mean.size +=
            (relative_ ? 1 : std::abs(rows_.reference.Number(r, estimate_.column))) / mean.count;
      }
      if (estimate_.se_column.empty()) {
        for (const size_t r : group) {
          Pair deviation = values[r].value_or(Pair());
          deviation.Add(mean.value, -1);
          mean.errors[replicates[r]].Add(deviation, 1 / std::sqrt(mean.count * (mean.count - 1)));
        }
      } else {
        // With no draws to tell otherwise, the errors of a stratum are taken to move together.
        mean.errors[0] = {std::abs(NumberIn(rows_.run, group[0], estimate_.se_column)),
                          std::abs(NumberIn(rows_.reference, group[0], estimate_.se_column))};
        const bool stated = std::isfinite(mean.errors[0].run + mean.errors[0].reference);
        mean.count = stated ? NumberIn(rows_.reference, group[0], estimate_.count_column) : 0;
      }
      if (mean.count >= 2) {
        view.means.push_back(std::move(mean));
        view.keys.Add(rows_.run.rows()[group[0]]);
      } else if (arm.empty()) {
        ++single_draws_;
      }
    }
    ChooseWeights(view.means, estimate_.least_sd);
  }

  std::map<Breadth, std::vector<Slice>> Slices() const {
    std::map<Breadth, std::vector<Slice>> slices;
    for (const View& view : views_) {
      std::set<RowNumbers> seen;
      const auto add = [&](Breadth breadth, const Names& keys) {
        for (const RowNumbers& means : GroupRows(view.keys, keys)) {
          if (seen.insert(means).second) slices[breadth].push_back({&view, keys, means});
        }
      };
      add(Breadth::kWhole, view.arm);
      for (const std::string& key : Without(keys_, view.arm)) {
        Names keys = view.arm;
        keys.push_back(key);
        add(Breadth::kOneKey, keys);
      }
      add(Breadth::kOneRow, keys_);
    }
    return slices;
  }

  // Returns the least shift that would fail.
  double Test(const Slice& slice, double level, double tolerance, TableCheck& check) const {
    const auto [value, size, se, degrees_of_freedom] = Pool(slice, estimate_.least_sd);
    const double critical = StudentCritical(level, degrees_of_freedom);
    const double limit = critical * se + std::max(tolerance, 1e-12) * (size + 0.01);
    const double gap = value.run - value.reference;
    ++check.comparisons;
    // Values so large that their squares overflow must not hide in their own spread.
    if (std::isfinite(limit) && std::abs(gap) <= limit) return limit;

    const bool alone = slice.means.size() == 1;
    const std::string label =
        RowLabel(slice.view->keys, slice.means[0], alone ? keys_ : slice.keys);
    std::string subject = estimate_.column;
    if (!estimate_.baseline.empty()) subject += " less " + estimate_.baseline;
    if (!slice.view->arm.empty()) subject += " against the others of its replicate";
    const std::string what =
        relative_ ? fmt::format("{} is {:.3g} times the reference's, tolerance {:.3g} times",
                                subject, std::exp(gap), std::exp(limit))
                  : fmt::format("the mean of {} is {:.6g}, reference {:.6g}, tolerance {:.3g}",
                                subject, value.run, value.reference, limit);
    check.failures.push_back(
        {fmt::format("{}: {} ({:.1f} standard errors)",
                     label.empty() ? "all rows" : (alone ? "row (" : "rows (") + label + ")", what,
                     critical),
         estimate_.column, std::isfinite(limit) ? std::abs(gap) / limit : HUGE_VAL});
    return limit;
  }

  void Record(const Slice& slice, double limit, Sensitivity& seen) const {
    const Names& own_arm = slice.view->arm;
    if (own_arm.empty()) seen.everywhere = std::min(seen.everywhere, limit);
    if (schema_.arms.empty()) return;
    const Names& arm = schema_.arms[0];
    if (!Without(arm, slice.keys).empty() || (!own_arm.empty() && own_arm != arm)) return;
    const std::string label = RowLabel(slice.view->keys, slice.means[0], arm);
    double& least = seen.by_arm.try_emplace(label, limit).first->second;
    least = std::min(least, limit);
  }

  const TableSchema& schema_;
  const MatchedRows& rows_;
  const Estimate& estimate_;
  Names keys_;  // Without the replicate.
  bool relative_;
  std::vector<View> views_;
  size_t single_draws_ = 0;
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

bool FindShifts(const TableSchema& schema, const MatchedRows& rows, double false_alarm,
                double tolerance, TableCheck& check) {
  std::map<std::pair<std::string, bool>, Sensitivity> sensitivities;
  std::set<std::string> counted;
  size_t untested = 0;
  for (const Estimate& estimate : schema.estimates) {
    const EstimateTests tests(schema, rows, estimate);
    tests.Run(false_alarm / static_cast<double>(schema.estimates.size()), tolerance, check,
              sensitivities[{estimate.column, estimate.relative_above > 0}]);
    if (counted.insert(estimate.column).second) untested += tests.single_draws();
  }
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
  const std::string or_arm =
      schema.arms.empty() ? "" : " (or for one value of " + Join(schema.arms[0], " and ") + ")";
  Names parts;
  if (!seen.empty()) parts = {"sees a shift in all rows" + or_arm + " of " + Join(seen, ", ")};
  if (!unseen.empty()) {
    parts.push_back("needs a shift larger than the values themselves in " + Join(unseen, ", "));
  }
  check.power = Join(parts, "; ");
  return !seen.empty();
}

}  // namespace boltzlab
