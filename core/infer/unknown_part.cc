#include "core/infer/unknown_part.h"

#include <algorithm>
#include <utility>

#include "core/base/math.h"
#include "core/infer/budget.h"
#include "core/infer/remainder.h"
#include "core/infer/small_layer.h"

namespace boltzlab {

UnknownPart::UnknownPart(const Network& network, Units units, Units neighbours, bool means)
    : network_(&network),
      units_(std::move(units)),
      neighbours_(std::move(neighbours)),
      means_(means) {
  Plan();
}

void UnknownPart::Plan() {
  constexpr size_t kFewUnits = 6;      // Listing these takes less time than any planning,
  constexpr double kFewEntries = 512;  // and these less than planning an elimination.
  constexpr double kListedPerEliminated = 8;
  if (units_.size() <= kFewUnits) {
    listing_.emplace(*network_, units_, Units(), neighbours_);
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
  const bool listable = Affordable(entries, kRowPasses);
  if (entries > kFewEntries && !split.enumerated.empty()) {
    tree_ = JunctionTree::Plan(
        machine_, listable ? kExactBudget * kListedPerEliminated / entries : kRowPasses);
  }
  if (tree_ || !listable) return;
  for (uint32_t& place : split.enumerated) place = units_[place];
  for (uint32_t& place : split.summed) place = units_[place];
  listing_.emplace(*network_, std::move(split.enumerated), std::move(split.summed), neighbours_);
}

void UnknownPart::Answer(const Context& context, BitRows ones, const std::vector<double>& fields,
                         const InferOptions& options, Rng rng, RowAnswer& answer) {
  if (listing_) {
    listing_->Weigh(context, fields);
    if (means_) listing_->Means(answer.values);
    for (size_t k = 0; k < neighbours_.size(); ++k) {
      answer.values[neighbours_[k]] += listing_->LogGain(k, !ones.Get(0, neighbours_[k]));
    }
  } else if (tree_) {
    Eliminate(context, *tree_, ones, fields, answer);
  } else {
    Estimate(context, ones, fields, options, rng.Fork(units_[0]), answer);
  }
}

void UnknownPart::Eliminate(const Kernels& kernels, const JunctionTree& tree, BitRows ones,
                            std::span<const double> fields, RowAnswer& answer) {
  const std::span<double> biases = machine_.biases();
  for (size_t i = 0; i < units_.size(); ++i) biases[i] = fields[units_[i]];
  std::vector<double> moments(means_ ? machine_.parameters().size() : 0);
  const double log_sum = tree.LogPartition(kernels, machine_.parameters(), moments);
  for (size_t i = 0; means_ && i < units_.size(); ++i) answer.values[units_[i]] = moments[i];
  for (const uint32_t neighbour : neighbours_) {
    const double sign = ones.Get(0, neighbour) ? -1 : 1;
    for (size_t i = 0; i < units_.size(); ++i) {
      biases[i] = fields[units_[i]] + sign * network_->Weight(neighbour, units_[i]);
    }
    answer.values[neighbour] += tree.LogPartition(kernels, machine_.parameters()) - log_sum;
  }
}

void UnknownPart::Estimate(const Context& context, BitRows ones, const std::vector<double>& fields,
                           const InferOptions& options, Rng rng, RowAnswer& answer) const {
  const auto note = [&](const LogZEstimate& sum) {
    answer.exact = answer.exact && sum.exact();
    answer.converged = answer.converged && sum.converged;
  };
  const Remainder remainder(*network_, units_, fields, options);
  if (means_) {
    const double most = 0x1p30 / static_cast<double>(network_->visible());
    const double count = std::clamp(4 / Square(options.precision), 512.0, std::min(most, 0x1p22));
    const Batches batches = remainder.DrawApart(context, static_cast<size_t>(count), rng);
    note(batches.log_z);
    answer.exact = false;
    std::vector<std::vector<double>> means;
    for (const BitMatrix& rows : batches.rows) means.push_back(rows.ColumnMeans());
    for (const uint32_t unit : units_) {
      if (unit >= network_->visible()) break;
      std::vector<double> shares;
      for (const std::vector<double>& batch : means) shares.push_back(batch[unit]);
      const Quantity share = batches.Share(shares);
      answer.values[unit] = share.value;
      answer.variances[unit] = Square(share.error);
    }
  }
  if (neighbours_.empty()) return;
  // A flip may switch the mode, which no reweighting of the samples would see. So each gets a sum.
  const LogZEstimate as_it_is = remainder.LogSum(context, rng.Fork("as it is"));
  note(as_it_is);
  std::vector<LogZEstimate> flipped(neighbours_.size());
  context.ForEach(neighbours_.size(), [&](size_t k) {
    std::vector<double> changed = fields;
    network_->Spread(neighbours_[k], ones.Get(0, neighbours_[k]) ? -1 : 1, changed);
    flipped[k] = Remainder(*network_, units_, std::move(changed), options)
                     .LogSum(context, rng.Fork("flipped").Fork(neighbours_[k]));
  });
  for (size_t k = 0; k < neighbours_.size(); ++k) {
    note(flipped[k]);
    answer.values[neighbours_[k]] += flipped[k].value - as_it_is.value;
    answer.variances[neighbours_[k]] += Square(flipped[k].error) + Square(as_it_is.error);
  }
}

}  // namespace boltzlab
