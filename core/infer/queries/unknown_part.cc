#include "core/infer/queries/unknown_part.h"

#include <algorithm>
#include <utility>

#include "core/base/math.h"
#include "core/infer/budget.h"
#include "core/infer/conditioned_model.h"
#include "core/infer/exact/small_layer.h"

namespace boltzlab {

UnknownPart::UnknownPart(const Network& network, Units units, Units neighbours, bool means,
                         const InferOptions& options)
    : network_(&network),
      options_(&options),
      units_(std::move(units)),
      neighbours_(std::move(neighbours)),
      means_(means) {
  Plan();
}

void UnknownPart::Plan() {
  constexpr size_t kFewUnits = 6;      // Listing these takes less time than any planning,
  constexpr double kFewEntries = 512;  // and these less than planning an elimination.
  constexpr double kListedPerEliminated = 8;
  const auto has_edge = [&](uint32_t unit) {
    return std::ranges::any_of(network_->links(unit), [&](const Network::Link& link) {
      return std::ranges::binary_search(units_, link.unit);
    });
  };
  if (options_->method == MethodChoice::kAnnealing && has_edge(units_[0])) return;
  if (units_.size() <= kFewUnits) {
    table_.emplace(*network_, units_, Units(), neighbours_);
    return;
  }
  machine_ = network_->MachineOn(units_, network_->biases());
  LayerSplit split = SplitLayers(machine_);
  if (split.summed.size() == 1) {  // Listing it needs no product.
    split.enumerated.push_back(split.summed[0]);
    split.summed.clear();
  }
  const double entries = StatesOf(split.enumerated.size()) *
                         static_cast<double>(std::max<size_t>(split.summed.size(), 1));
  if (!Affordable(entries, options_->passes)) {
    plan_ = options_->method == MethodChoice::kExact ? ExactPlan::Demand(machine_)
                                                     : ExactPlan::For(machine_, options_->passes);
    return;
  }
  if (entries > kFewEntries && !split.enumerated.empty()) {
    if (auto tree = JunctionTree::Plan(machine_, kExactBudget * kListedPerEliminated / entries)) {
      plan_.emplace(std::move(*tree));
      return;
    }
  }
  for (uint32_t& place : split.enumerated) place = units_[place];
  for (uint32_t& place : split.summed) place = units_[place];
  table_.emplace(*network_, std::move(split.enumerated), std::move(split.summed), neighbours_);
}

void UnknownPart::Answer(const Context& context, BitRows ones, const std::vector<double>& fields,
                         Rng rng, RowAnswer& answer) {
  if (table_) {
    table_->Weigh(context, fields);
    if (means_) table_->Means(answer.values);
    for (size_t k = 0; k < neighbours_.size(); ++k) {
      answer.values[neighbours_[k]] += table_->LogGain(k, !ones.Get(0, neighbours_[k]));
    }
  } else if (plan_) {
    SumExactly(context, *plan_, ones, fields, answer);
  } else {
    Estimate(context, ones, fields, rng.Fork(units_[0]), answer);
  }
}

void UnknownPart::SumExactly(const Context& context, const ExactPlan& plan, BitRows ones,
                             std::span<const double> fields, RowAnswer& answer) {
  const std::span<double> biases = machine_.biases();
  for (size_t i = 0; i < units_.size(); ++i) biases[i] = fields[units_[i]];
  std::vector<double> means(means_ ? units_.size() : 0);
  const double log_sum = plan.LogZ(context, machine_, means).value;
  for (size_t i = 0; i < means.size(); ++i) answer.values[units_[i]] = means[i];
  for (const uint32_t neighbour : neighbours_) {
    const double sign = ones.Get(0, neighbour) ? -1 : 1;
    for (size_t i = 0; i < units_.size(); ++i) {
      biases[i] = fields[units_[i]] + sign * network_->Weight(neighbour, units_[i]);
    }
    answer.values[neighbour] += plan.LogZ(context, machine_).value - log_sum;
  }
}

void UnknownPart::Estimate(const Context& context, BitRows ones, const std::vector<double>& fields,
                           Rng rng, RowAnswer& answer) const {
  const auto note = [&](const LogZEstimate& sum) {
    answer.exact = answer.exact && sum.exact();
    answer.converged = answer.converged && sum.converged;
  };
  const auto condition = [&](std::span<const double> given) {
    ConditionedModel model(*network_, units_, given, *options_);
    model.RequireModerateParameters();
    return model;
  };
  const ConditionedModel model = condition(fields);
  if (means_) {
    const double most = 0x1p30 / static_cast<double>(fields.size());
    const double count = std::clamp(4 / Square(options_->precision), 512.0, std::min(most, 0x1p22));
    const Batches batches =
        model.SampleInBatches(context, static_cast<size_t>(count), units_.back() + 1, rng);
    note(batches.log_z);
    answer.exact = false;
    std::vector<std::vector<double>> means;
    for (const BitMatrix& rows : batches.rows) means.push_back(rows.ColumnMeans());
    for (const uint32_t unit : units_) {
      std::vector<double> shares;
      for (const std::vector<double>& batch : means) shares.push_back(batch[unit]);
      const Quantity share = batches.Share(shares);
      answer.values[unit] = share.value;
      answer.variances[unit] = Square(share.error);
    }
  }
  if (neighbours_.empty()) return;
  // A flip may switch the mode, which no reweighting of the samples would see. So each gets a sum.
  const LogZEstimate as_it_is = model.LogZ(context, rng.Fork("as it is"));
  note(as_it_is);
  std::vector<LogZEstimate> flipped(neighbours_.size());
  context.ForEach(neighbours_.size(), [&](size_t k) {
    std::vector<double> changed = fields;
    network_->Spread(neighbours_[k], ones.Get(0, neighbours_[k]) ? -1 : 1, changed);
    flipped[k] = condition(changed).LogZ(context, rng.Fork("flipped").Fork(neighbours_[k]));
  });
  for (size_t k = 0; k < neighbours_.size(); ++k) {
    note(flipped[k]);
    answer.values[neighbours_[k]] += flipped[k].value - as_it_is.value;
    answer.variances[neighbours_[k]] += Square(flipped[k].error) + Square(as_it_is.error);
  }
}

}  // namespace boltzlab
