#include "core/infer/exact/elimination.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <queue>
#include <utility>

#include "core/base/check.h"
#include "core/infer/budget.h"
#include "core/infer/exact/elimination_order.h"
#include "core/kernels/transform.h"

namespace boltzlab {
namespace {

// Passing a message costs this much for each entry of the table that takes it.
constexpr double kMessageCost = 0.125;
// A tree with up to this many entries (32 MB) is one segment, and so is never computed twice.
constexpr double kEntriesOfOneSegment = 1 << 22;
// A bucket of this width takes long enough to look for an interrupt.
constexpr uint32_t kSlowWidth = 12;

// Calls visit(s, the bits of s that `mask` picks, packed) for each s of `width` bits.
template <class Visit>
void ForEachPacked(uint32_t width, uint32_t mask, Visit visit) {
  const size_t size = size_t{1} << width;
  if (mask == size - 1) {
    for (size_t s = 0; s < size; ++s) visit(s, s);
    return;
  }
  constexpr uint32_t kLowBits = 8;
  const uint32_t low_bits = std::min(width, kLowBits);
  std::array<uint32_t, 1 << kLowBits> low;  // NOLINT(*-member-init): filled as far as it is read.
  low[0] = 0;
  uint32_t next = 1;
  for (uint32_t bit = 1; bit < 1U << low_bits; bit *= 2) {
    const uint32_t step = (mask & bit) != 0 ? std::exchange(next, 2 * next) : 0;
    for (uint32_t s = 0; s < bit; ++s) low[bit + s] = low[s] + step;
  }
  for (size_t first = 0; first < size; first += size_t{1} << low_bits) {
    size_t high = 0;
    size_t step = next;
    for (uint32_t rest = mask >> low_bits << low_bits; rest != 0; rest &= rest - 1, step *= 2) {
      high += (first & rest & -rest) != 0 ? step : 0;
    }
    for (size_t s = 0; s < size_t{1} << low_bits; ++s) visit(first + s, high + low[s]);
  }
}

}  // namespace

std::optional<JunctionTree> JunctionTree::Plan(const BoltzmannMachine& machine, double passes) {
  constexpr double kTablesOfABucket = 3;  // Its fields, its message and its marginal.
  const double most_entries = kExactBudget / passes;
  const double most_held = MostEntriesHeld(passes);
  size_t widest = 0;
  while (StatesOf(widest + 1) <= std::min(most_entries, most_held / kTablesOfABucket)) ++widest;
  const std::optional<EliminationOrder> order = FindEliminationOrder(machine, most_entries, widest);
  if (!order) return std::nullopt;
  JunctionTree tree;
  tree.Connect(machine, tree.Arrange(*order));
  const double held = tree.DivideIntoSegments(order->entries);
  if (tree.cost_ > most_entries || held > most_held) return std::nullopt;
  return tree;
}

// Puts the buckets in postorder, which changes no table, and gives each message its place on the
// stack. Returns the bucket of each unit.
std::vector<uint32_t> JunctionTree::Arrange(const EliminationOrder& order) {
  const size_t count = order.steps.size();
  std::vector<uint32_t> turns(count);
  for (uint32_t t = 0; t < count; ++t) turns[order.steps[t].unit] = t;
  // By turn. The roots have the parent `count`.
  std::vector<uint32_t> parents(count, count);
  std::vector<uint32_t> subtrees(count + 1, 1);
  for (size_t t = 0; t < count; ++t) {
    for (const uint32_t unit : order.steps[t].neighbours) {
      parents[t] = std::min(parents[t], turns[unit]);
    }
    subtrees[parents[t]] += subtrees[t];
  }
  // The child that goes last tends to be the largest. It comes first, while the stack is low.
  buckets_.resize(count);
  std::vector<uint32_t> places(count);
  std::vector<uint32_t> next_places(count + 1);  // Of the next subtree under each turn.
  for (size_t t = count; t-- > 0;) {
    const auto& [unit, neighbours] = order.steps[t];
    next_places[t] = next_places[parents[t]];
    next_places[parents[t]] += subtrees[t];
    places[unit] = next_places[t] + subtrees[t] - 1;
    Bucket& bucket = buckets_[places[unit]] = {.unit = unit,
                                               .width = static_cast<uint32_t>(neighbours.size()),
                                               .subtree = subtrees[t],
                                               .first_member = members_.size()};
    for (const uint32_t other : neighbours) members_.push_back({other});
    if (bucket.width == 0) continue;
    Bucket& parent = buckets_[places[order.steps[parents[t]].unit]];
    bucket.message = bucket.top = parent.top;
    parent.top += bucket.size();
  }
  return places;
}

template <class Visit>
void JunctionTree::ForEachChild(size_t parent, Visit visit) const {
  const size_t first = parent + 1 - buckets_[parent].subtree;
  for (size_t end = parent; end > first; end -= buckets_[end - 1].subtree) visit(end - 1);
}

void JunctionTree::Connect(const BoltzmannMachine& machine, std::span<const uint32_t> places) {
  parameters_ = machine.parameters().size();
  const auto members = [&](const Bucket& bucket) {
    return std::span(members_).subspan(bucket.first_member, bucket.width);
  };
  const auto bit_of = [&](const Bucket& bucket, uint32_t unit) {
    return std::ranges::find(members(bucket), unit, &Member::unit) - members(bucket).begin();
  };
  for (const Bucket& bucket : buckets_) {
    std::ranges::sort(members(bucket), std::greater(), [&](Member m) { return places[m.unit]; });
  }
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    auto [a, b] = machine.edges()[e];
    if (places[a] > places[b]) std::swap(a, b);
    const Bucket& bucket = buckets_[places[a]];
    members(bucket)[bit_of(bucket, b)].parameter = machine.units() + e;
  }
  for (size_t t = 0; t < buckets_.size(); ++t) {
    const Bucket& parent = buckets_[t];
    cost_ += static_cast<double>(parent.size());
    ForEachChild(t, [&](size_t c) {
      Bucket& child = buckets_[c];
      for (const Member member : members(child).first(child.width - 1)) {
        child.mask |= 1U << bit_of(parent, member.unit);
      }
      cost_ += kMessageCost * static_cast<double>(parent.size());
    });
  }
}

// Returns the entries that a pass back from the roots holds at once. They are fewest if a segment
// is as large as all the checkpoints together.
double JunctionTree::DivideIntoSegments(double entries) {
  for (const Bucket& bucket : buckets_) {
    stack_size_ = std::max(stack_size_, bucket.top + bucket.size());
    widest_size_ = std::max(widest_size_, bucket.size());
  }
  const double capacity =
      std::max(kEntriesOfOneSegment, std::sqrt(entries * static_cast<double>(widest_size_)));
  segments_ = {0};
  size_t checkpoints = 0;
  size_t used = 0;
  for (size_t t = 0; t < buckets_.size(); ++t) {
    Bucket& bucket = buckets_[t];
    if (used > 0 && static_cast<double>(used + bucket.size()) > capacity) {
      checkpoints += buckets_[segments_.back()].top;  // The last segment needs none.
      segments_.push_back(t);
      used = 0;
    }
    bucket.fields = std::exchange(used, used + bucket.size());
    segment_size_ = std::max(segment_size_, used);
  }
  segments_.push_back(buckets_.size());
  return static_cast<double>(2 * stack_size_ + segment_size_ + checkpoints);
}

double JunctionTree::Eliminate(const Context& context, std::span<const double> parameters, size_t t,
                               double* fields, double* stack, Semiring semiring) const {
  const Bucket& bucket = buckets_[t];
  if (bucket.width >= kSlowWidth) context.CheckInterrupt();
  fields[0] = parameters[bucket.unit];
  size_t bit = 1;
  for (const Member member : MembersOf(bucket)) {
    const double weight = member.parameter == kNone ? 0 : parameters[member.parameter];
    for (size_t s = 0; s < bit; ++s) fields[bit + s] = fields[s] + weight;
    bit *= 2;
  }
  double* sums = stack + bucket.top;
  std::fill_n(sums, bucket.size(), 0);
  ForEachChild(t, [&](size_t c) {
    const double* off = stack + buckets_[c].message;
    const double* on = off + buckets_[c].size() / 2;
    ForEachPacked(bucket.width, buckets_[c].mask, [=](size_t s, size_t packed) {
      fields[s] += on[packed] - off[packed];
      sums[s] += off[packed];
    });
  });
  if (semiring == Semiring::kSum) {
    AddSoftplus(context, {fields, bucket.size()}, {sums, bucket.size()});
  } else {
    for (size_t s = 0; s < bucket.size(); ++s) sums[s] += (fields[s] + std::abs(fields[s])) / 2;
  }
  if (bucket.width == 0) return sums[0];
  if (bucket.message < bucket.top) std::copy(sums, sums + bucket.size(), stack + bucket.message);
  return 0;
}

template <class Visit>
double JunctionTree::ForEachSegmentBackward(const Context& context,
                                            std::span<const double> parameters, Visit visit,
                                            Semiring semiring) const {
  std::vector<double> stack(stack_size_);
  std::vector<double> fields(segment_size_);
  const auto eliminate = [&](size_t segment) {
    double log_z = 0;
    for (size_t t = segments_[segment]; t < segments_[segment + 1]; ++t) {
      log_z +=
          Eliminate(context, parameters, t, &fields[buckets_[t].fields], stack.data(), semiring);
    }
    return log_z;
  };
  const size_t last = segments_.size() - 2;
  std::vector<std::vector<double>> checkpoints;
  double log_z = 0;
  for (size_t segment = 0; segment <= last; ++segment) {
    if (segment < last) {
      checkpoints.emplace_back(stack.data(), stack.data() + buckets_[segments_[segment]].top);
    }
    log_z += eliminate(segment);
  }
  for (size_t segment = last + 1; segment-- > 0;) {
    if (segment < last) {
      std::ranges::copy(checkpoints[segment], stack.begin());
      eliminate(segment);
    }
    visit(segments_[segment], segments_[segment + 1], fields.data());
  }
  return log_z;
}

// Takes P(members) from where the bucket's message was, and leaves its children theirs. The fields
// become P(members, and the unit on), which is then summed into the moments.
void JunctionTree::Marginalise(const Context& context, size_t t, double* fields, double* stack,
                               std::span<double> moments) const {
  const Bucket& bucket = buckets_[t];
  double* marginal = stack + bucket.top;
  if (bucket.width == 0) {
    marginal[0] = 1;
  } else if (bucket.message < bucket.top) {
    std::copy_backward(stack + bucket.message, stack + bucket.message + bucket.size(),
                       marginal + bucket.size());
  }
  WeighSigmoids(context, {marginal, bucket.size()}, {fields, bucket.size()});
  std::fill(stack + bucket.message, marginal, 0);
  ForEachChild(t, [&](size_t c) {
    double* off = stack + buckets_[c].message;
    double* on = off + buckets_[c].size() / 2;
    ForEachPacked(bucket.width, buckets_[c].mask, [=](size_t s, size_t packed) {
      on[packed] += fields[s];
      off[packed] += marginal[s] - fields[s];
    });
  });
  for (size_t k = bucket.width; k-- > 0;) {
    const size_t bit = size_t{1} << k;
    double both = 0;
    for (size_t s = 0; s < bit; ++s) {
      both += fields[bit + s];
      fields[s] += fields[bit + s];
    }
    const uint32_t parameter = MembersOf(bucket)[k].parameter;
    if (parameter != kNone) moments[parameter] = both;
  }
  moments[bucket.unit] = fields[0];
}

double JunctionTree::LogPartition(const Context& context, std::span<const double> parameters,
                                  std::span<double> moments) const {
  Require(parameters.size() == parameters_ && (moments.empty() || moments.size() == parameters_),
          "JunctionTree: {} parameters and {} moments for a plan of {}", parameters.size(),
          moments.size(), parameters_);
  std::vector<double> stack(stack_size_);
  if (moments.empty()) {
    std::vector<double> fields(widest_size_);
    double log_z = 0;
    for (size_t t = 0; t < buckets_.size(); ++t) {
      log_z += Eliminate(context, parameters, t, fields.data(), stack.data());
    }
    return log_z;
  }
  return ForEachSegmentBackward(context, parameters, [&](size_t first, size_t end, double* fields) {
    for (size_t t = end; t-- > first;) {
      Marginalise(context, t, fields + buckets_[t].fields, stack.data(), moments);
    }
  });
}

// Draws the units of the buckets first, ..., end - 1, given those of the later ones.
void JunctionTree::DrawUnits(size_t first, size_t end, const double* chances, Rng rng,
                             MutableBitRows rows) const {
  const size_t height = rows.rows;
  std::vector<uint8_t> columns(buckets_.size() * height);
  for (size_t r = 0; r < height; ++r) {
    ForEachOne(rows.row(r), [&](size_t unit) { columns[unit * height + r] = 1; });
  }
  std::vector<uint32_t> states(height);
  for (size_t t = end; t-- > first;) {
    const Bucket& bucket = buckets_[t];
    std::ranges::fill(states, 0);
    for (uint32_t k = 0; k < bucket.width; ++k) {
      const uint8_t* column = &columns[MembersOf(bucket)[k].unit * height];
      for (size_t r = 0; r < height; ++r) states[r] |= uint32_t{column[r]} << k;
    }
    const double* table = chances + bucket.fields;
    for (size_t r = 0; r < height; ++r) {
      const bool on = rng.Uniform() < table[states[r]];
      columns[bucket.unit * height + r] = on ? 1 : 0;
      rows.Set(r, bucket.unit, on);
    }
  }
}

BitMatrix JunctionTree::Sample(const Context& context, std::span<const double> parameters,
                               size_t count, Rng rng, double* log_z) const {
  Require(parameters.size() == parameters_, "JunctionTree: {} parameters for a plan of {}",
          parameters.size(), parameters_);
  constexpr size_t kRowsPerJob = 256;
  BitMatrix samples(count, buckets_.size());
  const std::vector<double> ones(widest_size_, 1);
  Stage stage(context, "sampling",
              static_cast<double>(DivideUp(count, kRowsPerJob) * buckets_.size()));
  const auto draw = [&](size_t first, size_t end, double* fields) {
    for (const Bucket& bucket : std::span(buckets_).subspan(first, end - first)) {
      WeighSigmoids(context, {ones.data(), bucket.size()}, {fields + bucket.fields, bucket.size()});
    }
    context.ForEach(DivideUp(count, kRowsPerJob), [&](size_t job) {
      DrawUnits(first, end, fields, rng.Fork(first).Fork(job),
                samples.mutable_view().Slice(job * kRowsPerJob, kRowsPerJob));
      stage.Advance(static_cast<double>(end - first));
    });
  };
  const double found = ForEachSegmentBackward(context, parameters, draw);
  if (log_z != nullptr) *log_z = found;
  return samples;
}

// With maxima for sums, the size of a field is exactly what the worse value of its unit loses,
// however the units after it are chosen best. So the best states all stay among the `count`
// beginnings that have lost least.
BitMatrix JunctionTree::MostProbable(const Context& context, std::span<const double> parameters,
                                     size_t count) const {
  Require(parameters.size() == parameters_ && count > 0,
          "JunctionTree: {} states of {} parameters, for a plan of {}", count, parameters.size(),
          parameters_);
  BitMatrix states(1, buckets_.size());
  std::vector<double> losses = {0};
  std::priority_queue<std::pair<double, size_t>> worst;  // The loss and the row of each.
  worst.emplace(0, 0);
  const auto choose = [&](const Bucket& bucket, const double* fields) {
    std::vector<double> others = losses;  // With the worse value.
    for (size_t r = 0; r < others.size(); ++r) {
      size_t s = 0;
      for (size_t k = 0; const Member member : MembersOf(bucket)) {
        s |= static_cast<size_t>(states.Get(r, member.unit)) << k++;
      }
      states.Set(r, bucket.unit, fields[s] > 0);
      others[r] += std::abs(fields[s]);
    }
    // A row that has been replaced was the worst, so its other value is not wanted either.
    for (size_t r = 0; r < others.size(); ++r) {
      if (losses.size() == count && others[r] >= worst.top().first) continue;
      size_t place = losses.size();
      if (place < count) {
        states.Append(BitMatrix(1, states.columns()).view());
        losses.emplace_back();
      } else {
        place = worst.top().second;
        worst.pop();
      }
      std::ranges::copy(states.view().row(r), states.mutable_view().row(place).begin());
      states.Set(place, bucket.unit, !states.Get(r, bucket.unit));
      worst.emplace(losses[place] = others[r], place);
    }
  };
  const auto choose_all = [&](size_t first, size_t end, const double* fields) {
    for (size_t t = end; t-- > first;) {
      context.CheckInterrupt();
      choose(buckets_[t], fields + buckets_[t].fields);
    }
  };
  ForEachSegmentBackward(context, parameters, choose_all, Semiring::kMax);
  return states;
}

}  // namespace boltzlab
