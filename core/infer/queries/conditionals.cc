#include "core/infer/queries/conditionals.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>
#include <utility>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/infer/budget.h"
#include "core/infer/network.h"
#include "core/infer/queries/deep_rows.h"
#include "core/infer/queries/equal_rows.h"
#include "core/infer/queries/unknown_part.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

// What all rows share.
class Query {
 public:
  Query(const BoltzmannMachine& machine, const Observations& data,
        std::span<const uint32_t> targets)
      : data_(data), network_(machine), is_target_(machine.units()) {
    for (const uint32_t unit : targets) is_target_[unit] = 1;
    constexpr size_t kMostZerosForEachEdge = 8;
    if (machine.visible() * machine.units() > kMostZerosForEachEdge * machine.edges().size())
      return;
    dense_.resize(machine.visible() * machine.units());
    for (size_t i = 0; i < machine.visible(); ++i) {
      for (const auto [j, weight] : network_.links(i)) dense_[i * machine.units() + j] = weight;
    }
  }

  const Network& network() const { return network_; }
  bool Known(size_t row, size_t unit) const {
    return unit < data_.columns() && !data_.IsMissing(row, unit);
  }

  // As Network::Fields, and several times as fast on a dense machine.
  void FieldsOf(size_t row, std::vector<double>& fields) const {
    fields = network_.biases();
    ForEachOne(data_.values.view().row(row), [&](size_t i) {
      if (dense_.empty()) return network_.Spread(i, 1, fields);
      const size_t units = fields.size();
      const double* weights = &dense_[i * units];
      double* sums = fields.data();
#pragma omp simd
      for (size_t j = 0; j < units; ++j) sums[j] += weights[j];
    });
  }

  // Those that bear on a target.
  std::vector<UnknownPart> PartsOf(size_t row, const InferOptions& options) const {
    Units unknown;
    for (uint32_t unit = 0; unit < is_target_.size(); ++unit) {
      if (!Known(row, unit)) unknown.push_back(unit);
    }
    std::vector<UnknownPart> parts;
    std::vector<uint8_t> seen(data_.columns());
    const auto add = [&](Units units) {
      Units neighbours;
      bool means = false;
      for (const uint32_t unit : units) {
        means = means || is_target_[unit] != 0;
        for (const auto [other, weight] : network_.links(unit)) {
          if (is_target_[other] == 0 || !Known(row, other)) continue;
          if (std::exchange(seen[other], 1) == 0) neighbours.push_back(other);
        }
      }
      for (const uint32_t unit : neighbours) seen[unit] = 0;
      std::ranges::sort(neighbours);
      if (!means && neighbours.empty()) return;
      parts.emplace_back(network_, std::move(units), std::move(neighbours), means, options);
    };
    Units lone_hidden;  // They have much the same neighbours, so one product serves them all.
    for (Units& units : network_.Components(unknown)) {
      if (units.size() == 1 && units[0] >= data_.columns()) {
        lone_hidden.push_back(units[0]);
      } else {
        add(std::move(units));
      }
    }
    add(std::move(lone_hidden));
    return parts;
  }

 private:
  const Observations& data_;
  Network network_;
  std::vector<uint8_t> is_target_;
  std::vector<double> dense_;  // Visible units x all units; empty if the machine is sparse.
};

// Gathers the answers of rows, from any thread.
class Gathering {
 public:
  Gathering(size_t rows, size_t columns)
      : result_{rows, columns, std::vector<double>(rows * columns)} {}

  void Add(std::span<const size_t> rows, std::span<const double> values,
           std::span<const double> errors, const RowAnswer& answer) {
    for (const size_t r : rows) std::ranges::copy(values, &result_.values[r * values.size()]);
    if (answer.exact) return;
    const std::lock_guard lock(mutex_);
    result_.errors.resize(result_.values.size());
    for (const size_t r : rows) {
      std::ranges::copy(errors, &result_.errors[r * errors.size()]);
      if (!answer.converged) result_.unconverged_rows.push_back(r);
    }
    result_.estimated_rows += rows.size();
    result_.largest_error = std::max(result_.largest_error, std::ranges::max(errors));
  }

  Conditionals Finish() && {
    std::ranges::sort(result_.unconverged_rows);
    return std::move(result_);
  }

 private:
  Conditionals result_;
  std::mutex mutex_;
};

}  // namespace

Conditionals FindConditionals(const Context& context, const BoltzmannMachine& machine,
                              const Observations& data, std::span<const uint32_t> targets,
                              InferOptions options, Rng rng) {
  Require(data.columns() == machine.visible(), "FindConditionals: rows of {} for {} visible units",
          data.columns(), machine.visible());
  Require(!targets.empty() && std::ranges::max(targets) < machine.units(),
          "FindConditionals: the targets must be some of the {} units", machine.units());
  const Query query(machine, data, targets);
  const BitMatrix known_rows = SpacedRows(data.values, 256);
  options.known_rows = &known_rows;
  options.passes = kRowPasses;
  const RowGroups groups(data, !data.complete() || machine.HasHiddenEdges());
  InferOptions of_deep = options;
  // An exact table is read once more for each known cell that is asked about.
  const auto cells = std::ranges::count_if(targets, [&](uint32_t t) { return t < data.columns(); });
  of_deep.passes = kDeepRowPasses * (1 + static_cast<double>(cells) / 16);
  const DeepRows deep(machine, query.network(), data, groups.size(), of_deep);
  const size_t per_job = std::clamp<size_t>(groups.size() / 64, 1, 1024);
  Gathering gathering(data.rows(), targets.size());
  Stage stage(context, "conditioning on rows", static_cast<double>(groups.size()));
  context.ForEach(DivideUp(groups.size(), per_job), [&](size_t job) {
    std::optional<std::vector<UnknownPart>> parts;
    std::vector<double> fields;
    RowAnswer answer;
    std::vector<double> values(targets.size());
    std::vector<double> errors(targets.size());
    for (size_t g = job * per_job; g < std::min(groups.size(), (job + 1) * per_job); ++g) {
      const size_t r = groups[g][0];
      if (parts && !LackTheSameCells(data, r, groups[g - 1][0])) parts.reset();
      query.FieldsOf(r, fields);
      const auto clear = [&] {
        answer.values.assign(machine.units(), 0);
        answer.variances.assign(machine.units(), 0);
        answer.exact = answer.converged = true;
      };
      clear();
      const BitRows ones = data.values.view().Slice(r, 1);
      if (!deep.Answer(context, r, fields, targets, options.precision, rng.Fork(r), answer)) {
        if (!answer.exact) clear();
        if (!parts) parts = query.PartsOf(r, options);
        for (UnknownPart& part : *parts) {
          part.Answer(context, ones, fields, rng.Fork(r), answer);
        }
      }
      for (size_t t = 0; t < targets.size(); ++t) {
        const uint32_t unit = targets[t];
        errors[t] = answer.exact ? 0 : std::sqrt(answer.variances[unit]);
        if (!query.Known(r, unit)) {
          values[t] = std::clamp(answer.values[unit], 0.0, 1.0);
          continue;
        }
        const double log_odds = fields[unit] + (ones.Get(0, unit) ? -1 : 1) * answer.values[unit];
        values[t] = Sigmoid(log_odds);
        if (errors[t] > 0)
          errors[t] = Sigmoid(errors[t] - std::abs(log_odds)) - Sigmoid(-std::abs(log_odds));
      }
      gathering.Add(groups[g], values, errors, answer);
      stage.Advance();
    }
  });
  return std::move(gathering).Finish();
}

}  // namespace boltzlab
