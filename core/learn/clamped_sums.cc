#include "core/learn/clamped_sums.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/infer/budget.h"
#include "core/learn/state_sample.h"
#include "core/learn/vectors.h"

namespace boltzlab {
namespace {

using Words = std::vector<uint64_t>;

Words WordsOf(const BitMatrix& bits, size_t row) {
  if (bits.rows() == 0) return {};
  return {bits.view().row(row).begin(), bits.view().row(row).end()};
}

}  // namespace

class ClampedSums::Planner {
 public:
  Planner(const BoltzmannMachine& machine, double passes)
      : machine_(machine), passes_(passes), links_(machine.units()) {
    for (auto k = static_cast<uint32_t>(machine.units()); const auto [a, b] : machine.edges()) {
      links_[a].emplace_back(k, b);
      links_[b].emplace_back(k++, a);
    }
  }

  // `rows` has the share of the data of each distinct row that lacks the cells of `mask`.
  std::optional<Pattern> PlanPattern(const Words& mask, const std::map<Words, double>& rows) {
    Pattern pattern;
    std::vector<uint32_t> place(machine_.units(), kKnown);
    const auto add_unknown = [&](size_t unit) {
      place[unit] = pattern.parameters.size();
      pattern.parameters.push_back(unit);
    };
    ForEachOne(mask, add_unknown);
    for (size_t unit = machine_.visible(); unit < machine_.units(); ++unit) add_unknown(unit);
    const size_t units = pattern.parameters.size();

    std::vector<Edge> edges;
    for (uint32_t a = 0; a < units; ++a) {
      for (const auto& [parameter, other] : links_[pattern.parameters[a]]) {
        if (place[other] == kKnown || place[other] < a) continue;
        edges.push_back({a, place[other]});
        pattern.parameters.push_back(parameter);
      }
    }
    if (!edges.empty()) {
      pattern.tree = JunctionTree::Plan({units, 0, edges}, passes_);
      if (!pattern.tree) return std::nullopt;
    }
    for (const auto& [ones, share] : rows) {
      Row& row = pattern.rows.emplace_back(Row{share});
      ForEachOne(ones, [&](size_t unit) {
        for (const auto& [parameter, other] : links_[unit]) {
          if (place[other] == kKnown) continue;
          ++cost_;
          Input* last = row.inputs.empty() ? nullptr : &row.inputs.back();
          if (last != nullptr && last->parameter + last->count == parameter &&
              last->unit + last->count == place[other]) {
            ++last->count;
          } else {
            row.inputs.push_back({parameter, place[other]});
          }
        }
      });
      cost_ += static_cast<double>(pattern.parameters.size()) +
               (pattern.tree ? pattern.tree->cost() : 0);
      if (!Affordable(cost_, passes_)) return std::nullopt;
    }
    return pattern;
  }

 private:
  static constexpr uint32_t kKnown = UINT32_MAX;

  const BoltzmannMachine& machine_;
  double passes_;
  // Parameters and neighbours, by rising neighbour.
  std::vector<std::vector<std::pair<uint32_t, uint32_t>>> links_;
  double cost_ = 0;
};

std::optional<ClampedSums> ClampedSums::Plan(const BoltzmannMachine& machine,
                                             const Observations& data, double passes) {
  ClampedSums sums;
  BitMatrix known(data.rows(), machine.units());
  std::map<Words, std::map<Words, double>> rows_by_mask;
  const std::vector<double> shares =
      machine.hidden() > 0 || !data.complete() ? RowShares(data) : std::vector<double>();
  for (size_t r = 0; r < data.rows(); ++r) {
    std::ranges::copy(data.values.view().row(r), known.mutable_view().row(r).begin());
    if (machine.hidden() + data.MissingIn(r) == 0) continue;
    rows_by_mask[WordsOf(data.missing, r)][WordsOf(data.values, r)] += shares[r];
  }
  Planner planner(machine, passes);
  for (const auto& [mask, rows] : rows_by_mask) {
    std::optional<Pattern> pattern = planner.PlanPattern(mask, rows);
    if (!pattern) return std::nullopt;
    sums.patterns_.push_back(std::move(*pattern));
  }
  sums.known_ = StateSample(known, machine.edges())
                    .Means(Kernels::Reference(), EffectiveWeights(data.weights));
  return sums;
}

double ClampedSums::Evaluate(const Context& context, std::span<const double> parameters,
                             std::span<double> moments) const {
  std::ranges::copy(known_, moments.begin());
  double value = Dot(known_, parameters);
  if (patterns_.empty()) return value;
  // A fixed number of parts, so that the order of the sums does not depend on the threads.
  constexpr size_t kParts = 8;
  std::vector<double> values(kParts);
  std::vector<std::vector<double>> parts(kParts, std::vector<double>(moments.size()));
  context.ForEach(kParts, [&](size_t part) {
    double sum = 0;
    for (size_t turn = 0; const Pattern& pattern : patterns_) {
      for (const Row& row : pattern.rows) {
        if (turn++ % kParts == part)
          sum += AddRow(context.Serial(), pattern, row, parameters, parts[part]);
      }
    }
    values[part] = sum;
  });
  for (size_t part = 0; part < kParts; ++part) {
    value += values[part];
    AddScaled(1, parts[part], moments);
  }
  return value;
}

double ClampedSums::AddRow(const Kernels& kernels, const Pattern& pattern, const Row& row,
                           std::span<const double> parameters, std::span<double> moments) {
  std::vector<double> local(pattern.parameters.size());
  std::ranges::transform(pattern.parameters, local.begin(),
                         [&](uint32_t k) { return parameters[k]; });
  for (const auto [parameter, unit, count] : row.inputs)
    AddScaled(1, parameters.subspan(parameter, count), std::span(local).subspan(unit));
  std::vector<double> means(local.size());
  double log_sum = 0;
  if (pattern.tree) {
    log_sum = pattern.tree->LogPartition(kernels, local, means);
  } else {
    for (const double field : local) log_sum += Softplus(field);
    std::ranges::transform(local, means.begin(), Sigmoid);
  }
  for (size_t i = 0; i < means.size(); ++i) moments[pattern.parameters[i]] += row.share * means[i];
  for (const auto [parameter, unit, count] : row.inputs)
    AddScaled(row.share, std::span(means).subspan(unit, count), moments.subspan(parameter));
  return row.share * log_sum;
}

}  // namespace boltzlab
