#include "core/infer/elimination.h"

#include <algorithm>
#include <array>
#include <queue>
#include <tuple>
#include <utility>

#include "core/base/check.h"
#include "core/infer/budget.h"
#include "core/kernels/transform.h"

namespace boltzlab {
namespace {

// Passing a message costs this much for each entry of the table that takes it.
constexpr double kMessageCost = 0.125;

// A graph that gives up its units, each time the one whose neighbours lack the fewest edges.
class MinFill {
 public:
  // Units with more than `widest` neighbours must wait until they have lost some.
  MinFill(const BoltzmannMachine& machine, size_t widest)
      : widest_(widest), neighbours_(machine.units()), fill_(machine.units()) {
    std::vector<uint32_t> degrees(machine.units());
    for (const auto [a, b] : machine.edges()) ++degrees[a], ++degrees[b];
    for (size_t unit = 0; unit < degrees.size(); ++unit) neighbours_[unit].reserve(degrees[unit]);
    for (const auto [a, b] : machine.edges()) {  // They are sorted, so each list rises.
      neighbours_[a].push_back(b);
      neighbours_[b].push_back(a);
    }
    for (uint32_t unit = 0; unit < degrees.size(); ++unit) Count(unit);
  }

  // Nothing if every unit that is left has too many neighbours.
  std::optional<uint32_t> Next() {
    while (!queue_.empty()) {
      const auto [fill, degree, unit] = queue_.top();
      queue_.pop();
      if (fill == fill_[unit] && degree == neighbours_[unit].size()) return unit;
    }
    return std::nullopt;
  }

  // Joins the unit's neighbours to each other, and returns them.
  std::vector<uint32_t> Remove(uint32_t unit) {
    std::vector<uint32_t> around = std::move(neighbours_[unit]);
    const bool clique = std::exchange(fill_[unit], kWaiting) == 0;
    for (const uint32_t a : around) {
      neighbours_[a].erase(std::ranges::lower_bound(neighbours_[a], unit));
    }
    for (size_t i = 0; !clique && i < around.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        if (!Joined(around[i], around[j])) Join(around[i], around[j], around);
      }
    }
    for (const uint32_t a : around) {
      if (clique && fill_[a] != kWaiting) {
        // It loses only the gaps between the unit and its neighbours outside the clique.
        Offer(a, fill_[a] - (neighbours_[a].size() + 1 - around.size()));
      } else {
        Count(a);
      }
    }
    return around;
  }

 private:
  static constexpr size_t kWaiting = SIZE_MAX;
  using Entry = std::tuple<size_t, size_t, uint32_t>;

  bool Joined(uint32_t a, uint32_t b) const {
    return std::ranges::binary_search(neighbours_[a], b);
  }

  void Offer(uint32_t unit, size_t fill) {
    fill_[unit] = fill;
    queue_.emplace(fill, neighbours_[unit].size(), unit);
  }

  void Count(uint32_t unit) {
    const std::vector<uint32_t>& around = neighbours_[unit];
    fill_[unit] = kWaiting;
    if (around.size() > widest_) return;
    size_t fill = 0;
    for (size_t i = 0; i < around.size(); ++i) {
      for (size_t j = 0; j < i; ++j) fill += Joined(around[i], around[j]) ? 0 : 1;
    }
    Offer(unit, fill);
  }

  // The caller counts the units of `around` afresh.
  void Join(uint32_t a, uint32_t b, const std::vector<uint32_t>& around) {
    if (neighbours_[a].size() > neighbours_[b].size()) std::swap(a, b);
    for (const uint32_t c : neighbours_[a]) {
      if (fill_[c] != kWaiting && Joined(c, b) && !std::ranges::binary_search(around, c)) {
        Offer(c, fill_[c] - 1);
      }
    }
    neighbours_[a].insert(std::ranges::lower_bound(neighbours_[a], b), b);
    neighbours_[b].insert(std::ranges::lower_bound(neighbours_[b], a), a);
  }

  size_t widest_;
  std::vector<std::vector<uint32_t>> neighbours_;
  std::vector<size_t> fill_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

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
  passes = std::max(passes, 1.0);
  size_t widest = 0;
  while (Affordable(StatesOf(widest + 1), passes)) ++widest;
  // Each edge leaves with one of its ends.
  if (machine.edges().size() > widest * machine.units()) return std::nullopt;

  JunctionTree tree;
  tree.buckets_.reserve(machine.units());
  MinFill graph(machine, widest);
  while (tree.buckets_.size() < machine.units()) {
    const std::optional<uint32_t> unit = graph.Next();
    if (!unit) return std::nullopt;
    const std::vector<uint32_t> around = graph.Remove(*unit);
    tree.buckets_.push_back({.unit = *unit,
                             .width = static_cast<uint32_t>(around.size()),
                             .first_member = tree.members_.size(),
                             .first_entry = tree.entries_});
    for (const uint32_t other : around) tree.members_.push_back({other});
    tree.entries_ += tree.buckets_.back().size();
    if (!Affordable(static_cast<double>(tree.entries_), passes)) return std::nullopt;
  }
  tree.Connect(machine);
  if (!Affordable(tree.cost_, passes)) return std::nullopt;
  return tree;
}

void JunctionTree::Connect(const BoltzmannMachine& machine) {
  parameters_ = machine.parameters().size();
  std::vector<uint32_t> turn(buckets_.size());
  for (uint32_t t = 0; t < buckets_.size(); ++t) turn[buckets_[t].unit] = t;
  const auto members = [&](const Bucket& bucket) {
    return std::span(members_).subspan(bucket.first_member, bucket.width);
  };
  const auto bit_of = [&](const Bucket& bucket, uint32_t unit) {
    return std::ranges::find(members(bucket), unit, &Member::unit) - members(bucket).begin();
  };
  for (const Bucket& bucket : buckets_) {
    std::ranges::sort(members(bucket), std::greater(), [&](Member m) { return turn[m.unit]; });
  }
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    auto [a, b] = machine.edges()[e];
    if (turn[a] > turn[b]) std::swap(a, b);
    const Bucket& bucket = buckets_[turn[a]];
    members(bucket)[bit_of(bucket, b)].parameter = machine.units() + e;
  }
  cost_ = static_cast<double>(entries_);
  for (Bucket& bucket : buckets_) {
    if (bucket.width == 0) continue;
    bucket.parent = turn[members(bucket).back().unit];
    const Bucket& parent = buckets_[bucket.parent];
    for (const Member member : members(bucket).first(bucket.width - 1)) {
      bucket.mask |= 1U << bit_of(parent, member.unit);
    }
    cost_ += kMessageCost * static_cast<double>(parent.size());
  }
}

JunctionTree::Tables JunctionTree::Collect(const Kernels& kernels,
                                           std::span<const double> parameters) const {
  Require(parameters.size() == parameters_, "JunctionTree: {} parameters for a plan of {}",
          parameters.size(), parameters_);
  Tables tables{std::vector<double>(entries_), std::vector<double>(entries_)};
  for (const Bucket& bucket : buckets_) {
    double* fields = bucket.In(tables.fields).data();
    fields[0] = parameters[bucket.unit];
    size_t bit = 1;
    for (const Member member : MembersOf(bucket)) {
      const double weight = member.parameter == kNone ? 0 : parameters[member.parameter];
      for (size_t s = 0; s < bit; ++s) fields[bit + s] = fields[s] + weight;
      bit *= 2;
    }
  }
  for (const Bucket& bucket : buckets_) {
    const std::span<double> message = bucket.In(tables.messages);
    AddSoftplus(kernels, bucket.In(tables.fields), message);
    if (bucket.parent == kNone) {
      tables.log_z += message[0];
      continue;
    }
    const Bucket& parent = buckets_[bucket.parent];
    const double* off = message.data();
    const double* on = off + bucket.size() / 2;
    double* fields = parent.In(tables.fields).data();
    double* sums = parent.In(tables.messages).data();
    ForEachPacked(parent.width, bucket.mask, [=](size_t s, size_t packed) {
      fields[s] += on[packed] - off[packed];
      sums[s] += off[packed];
    });
  }
  return tables;
}

double JunctionTree::LogPartition(const Kernels& kernels, std::span<const double> parameters,
                                  std::span<double> moments) const {
  Tables tables = Collect(kernels, parameters);
  if (moments.empty()) return tables.log_z;
  Require(moments.size() == parameters_, "JunctionTree: room for {} of {} moments", moments.size(),
          parameters_);
  // From the roots down, messages become P(members), and fields P(members, and the unit on).
  for (size_t t = buckets_.size(); t-- > 0;) {
    const Bucket& bucket = buckets_[t];
    const std::span<double> marginal = bucket.In(tables.messages);
    std::ranges::fill(marginal, bucket.parent == kNone ? 1 : 0);
    if (bucket.parent != kNone) {
      const Bucket& parent = buckets_[bucket.parent];
      double* off = marginal.data();
      double* on = off + bucket.size() / 2;
      const double* either = parent.In(tables.messages).data();
      const double* with_unit = parent.In(tables.fields).data();
      ForEachPacked(parent.width, bucket.mask, [=](size_t s, size_t packed) {
        on[packed] += with_unit[s];
        off[packed] += either[s] - with_unit[s];
      });
    }
    WeighSigmoids(kernels, marginal, bucket.In(tables.fields));
  }
  for (const Bucket& bucket : buckets_) {
    double* on = bucket.In(tables.fields).data();
    for (size_t k = bucket.width; k-- > 0;) {
      const size_t bit = size_t{1} << k;
      double both = 0;
      for (size_t s = 0; s < bit; ++s) {
        both += on[bit + s];
        on[s] += on[bit + s];
      }
      const uint32_t parameter = MembersOf(bucket)[k].parameter;
      if (parameter != kNone) moments[parameter] = both;
    }
    moments[bucket.unit] = on[0];
  }
  return tables.log_z;
}

BitMatrix JunctionTree::Sample(const Context& context, std::span<const double> parameters,
                               size_t count, Rng rng, double* log_z) const {
  Tables tables = Collect(context, parameters);
  if (log_z != nullptr) *log_z = tables.log_z;
  std::ranges::fill(tables.messages, 1);
  for (const Bucket& bucket : buckets_) {
    WeighSigmoids(context, bucket.In(tables.messages), bucket.In(tables.fields));
  }
  constexpr size_t kRowsPerJob = 256;
  BitMatrix samples(count, buckets_.size());
  context.ForEach(DivideUp(count, kRowsPerJob), [&](size_t job) {
    const MutableBitRows rows = samples.mutable_view().Slice(job * kRowsPerJob, kRowsPerJob);
    const size_t height = rows.rows;
    Rng draws = rng.Fork(job);
    std::vector<uint8_t> columns(buckets_.size() * height);
    std::vector<uint32_t> states(height);
    for (size_t t = buckets_.size(); t-- > 0;) {
      const Bucket& bucket = buckets_[t];
      std::ranges::fill(states, 0);
      for (uint32_t k = 0; k < bucket.width; ++k) {
        const uint8_t* column = &columns[MembersOf(bucket)[k].unit * height];
        for (size_t r = 0; r < height; ++r) states[r] |= uint32_t{column[r]} << k;
      }
      const double* chances = bucket.In(tables.fields).data();
      for (size_t r = 0; r < height; ++r) {
        const bool on = draws.Uniform() < chances[states[r]];
        columns[bucket.unit * height + r] = on ? 1 : 0;
        rows.Set(r, bucket.unit, on);
      }
    }
  });
  return samples;
}

}  // namespace boltzlab
