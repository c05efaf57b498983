#include "core/infer/sampling/umbrella.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/infer/sampling/weighted_histogram.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

constexpr size_t kTeams = 16;  // The odd ones start from far states.
constexpr size_t kSweepsPerExchange = 2;
constexpr double kGrowth = 1.5;  // Of a run that is not yet long enough.
constexpr size_t kMostSnapshots = 768;

// A count varies by about its square root, so the springs' lengths have evenly spaced roots.
double RungOf(double distance) { return std::sqrt(distance); }

// Up to the distance `reach`. About as many again go where the typical states are.
std::vector<Spring> LadderFor(const Radius& radius, const BitMatrix& typical, uint32_t reach) {
  constexpr float kWidth = 0.65;  // The standard deviation that a spring allows, in their spacings.
  const auto rung = [&](size_t r) { return std::lround(RungOf(radius.DistanceOf(typical, r))); };
  std::vector<size_t> counts(std::lround(RungOf(reach)) + 2);
  for (size_t r = 0; r < typical.rows(); ++r)
    ++counts[std::min<size_t>(rung(r), counts.size() - 1)];
  const size_t first = std::ranges::find_if(counts, std::identity()) - counts.begin();
  std::vector<Spring> ladder;
  for (size_t k = first; k < counts.size(); ++k) {
    const auto root = static_cast<float>(k);
    const float width = kWidth * (2 * root + 1);
    ladder.insert(ladder.end(), 1 + (counts.size() - first) * counts[k] / typical.rows(),
                  {root * root, 1 / (width * width)});
  }
  return ladder;
}

// Whether the even and the odd teams differ by no more than their own spread explains.
bool SidesAgree(std::span<const double> by_team) {
  std::array<std::vector<double>, 2> sides;
  for (size_t team = 0; team < by_team.size(); ++team) sides[team % 2].push_back(by_team[team]);
  const Moments inside = MomentsOf(sides[0]);
  const Moments outside = MomentsOf(sides[1]);
  return std::abs(inside.mean - outside.mean) <= 4 * std::hypot(inside.se(), outside.se()) + 0.05;
}

double MassFrom(size_t distance, std::span<const double> counts, std::span<const double> weights) {
  double mass = 0;
  for (size_t d = distance; d < counts.size(); ++d) mass += counts[d] * weights[d];
  return mass;
}

}  // namespace

Outliers OutliersAmong(const BitMatrix& rows) {
  constexpr size_t kFarthest = 16;
  Outliers outliers{rows.ColumnMeans()};
  const Radius radius(outliers.means, rows);
  std::vector<double> distances(rows.rows());
  for (size_t r = 0; r < rows.rows(); ++r) distances[r] = radius.DistanceOf(rows, r);
  std::vector<size_t> order = Descending(distances);
  order.resize(std::min(kFarthest, order.size()));
  outliers.states = rows.Rows(order);
  return outliers;
}

Radius::Radius(std::span<const double> means, const BitMatrix& typical) {
  for (const double mean : means) origin_ones_ += origin_.emplace_back(mean > 0.5 ? 1 : 0);
  std::vector<uint32_t> distances(typical.rows());
  for (size_t r = 0; r < distances.size(); ++r) distances[r] = DistanceOf(typical, r);
  std::ranges::sort(distances);
  farthest_near_ = distances[distances.size() * 4 / 5];
}

uint32_t Radius::DistanceOf(const BitMatrix& states, size_t r) const {
  uint32_t distance = origin_ones_;
  ForEachOne(states.view().row(r), [&](size_t i) { origin_[i] != 0 ? --distance : ++distance; });
  return distance;
}

bool Radius::Far(const BitMatrix& states, size_t r) const {
  return RungOf(DistanceOf(states, r)) > RungOf(farthest_near_) + 3;
}

std::optional<Umbrella> Umbrella::Over(const Target& target, const Population& population,
                                       const Outliers& outliers, Rng rng) {
  if (outliers.means.empty()) return std::nullopt;
  const BitMatrix typical =
      Resample(population.states, SharesOf(population.log_weights), 512, rng.Fork("typical"));
  Radius radius(outliers.means, typical);
  const BitMatrix& states = outliers.states;
  if (RowsWhere(states, [&](size_t r) { return radius.Far(states, r); }).rows() == 0) {
    return std::nullopt;
  }
  const BitMatrix far = RowsWhere(states, [&](size_t r) { return !radius.Near(states, r); });
  return Umbrella(target, std::move(radius), typical, far, rng);
}

Umbrella::Umbrella(const Target& target, Radius radius, const BitMatrix& typical,
                   const BitMatrix& far, Rng rng)
    : target_(&target), radius_(std::move(radius)), rng_(rng) {
  std::vector<double> lengths(far.rows());
  for (size_t r = 0; r < far.rows(); ++r) lengths[r] = radius_.DistanceOf(far, r);
  const std::vector<size_t> order = Descending(lengths);
  ladder_ = LadderFor(radius_, typical, static_cast<uint32_t>(lengths[order[0]]));

  // The far states are dealt to the odd teams' longest springs, the farthest first.
  const size_t needed = DivideUp(far.rows(), kTeams / 2);
  while (ladder_.size() < needed) ladder_.insert(ladder_.begin(), Spring(ladder_[0]));
  const size_t rungs = ladder_.size();
  const size_t long_springs = std::ranges::count_if(ladder_, [&](Spring spring) {
    return spring.length > static_cast<float>(radius_.farthest_near());
  });
  const size_t outer = kTeams / 2 * std::max(needed, long_springs);
  std::vector<size_t> picks(kTeams * rungs);
  for (size_t c = 0; c < picks.size(); ++c) picks[c] = c % typical.rows();
  astray_.resize(picks.size());
  for (size_t k = 0; k < outer; ++k) {
    const size_t chain = (2 * (k % (kTeams / 2)) + 2) * rungs - 1 - k / (kTeams / 2);
    const size_t place = k * far.rows() / outer;
    picks[chain] = typical.rows() + order[place];
    astray_[chain] = k == 0 || place != (k - 1) * far.rows() / outer ? 1 : 0;
  }
  BitMatrix starts = typical;
  starts.Append(far.view());
  chains_ = starts.Rows(picks);
  holders_.resize(picks.size());
  std::iota(holders_.begin(), holders_.end(), 0);
  distances_.resize(picks.size());
}

bool Umbrella::Converge(const Context& context, double error, double most_sweeps, Stage& stage) {
  constexpr size_t kLongRun = 8192;
  const auto started = static_cast<size_t>(std::ranges::count(astray_, 1));
  Lengthen(context, stage);
  if (findings_.strays == started && !findings_.sides_agree) return false;
  // A run that grows fivefold and brings no chain home has met another barrier.
  for (size_t idle = 0; idle < 4 && kGrowth * spent() <= most_sweeps;) {
    if (findings_.converged() && findings_.error <= error) break;
    const size_t strays = findings_.strays;
    Lengthen(context, stage);
    idle = findings_.converged() || findings_.strays < strays ? 0 : idle + 1;
  }
  const bool cut_short = sweeps_ < kLongRun && kGrowth * spent() > most_sweeps;
  return findings_.converged() ||
         (cut_short && findings_.sides_agree && findings_.strays < started);
}

void Umbrella::Gather(const Context& context, double rows, double most_sweeps, Stage& stage) {
  while (findings_.effective < rows && kGrowth * spent() <= most_sweeps) {
    Lengthen(context, stage);
  }
}

Umbrella::Readings Umbrella::Read() const {
  const std::vector<double> weights = ReadingWeights(ladder_, Counts(0, kTeams));
  Readings readings{BitMatrix(0, target_->units())};
  for (const Snapshot& snapshot : Recent()) {
    readings.states.Append(snapshot.states.view());
    for (const uint32_t distance : snapshot.distances) readings.shares.push_back(weights[distance]);
  }
  return readings;
}

void Umbrella::Lengthen(const Context& context, Stage& stage) {
  constexpr size_t kFirstSweeps = 1024;
  const auto sweeps =
      std::max(kFirstSweeps, static_cast<size_t>(kGrowth * static_cast<double>(sweeps_)));
  while (sweeps_ < sweeps) {
    Step(context);
    if (sweeps_ % gap_ == 0) Record();
    stage.Advance(static_cast<double>(kSweepsPerExchange * chains_.rows()));
  }
  Conclude();
}

void Umbrella::Step(const Context& context) {
  std::vector<Spring> springs(chains_.rows());
  for (size_t k = 0; k < springs.size(); ++k) springs[holders_[k]] = ladder_[k % ladder_.size()];
  const Rng rng = rng_.Fork(sweeps_);
  TetheredSweeps(context, target_->couplings, target_->bias, {radius_.origin(), springs},
                 kSweepsPerExchange, rng.Fork("sweeps"), chains_.mutable_view(), distances_);
  sweeps_ += kSweepsPerExchange;
  for (size_t c = 0; c < astray_.size(); ++c) {
    if (distances_[c] <= radius_.farthest_near()) astray_[c] = 0;
  }
  Exchange(rng.Fork("exchange"));
}

// Even and odd pairs take turns, so that a chain keeps its direction until it is refused.
void Umbrella::Exchange(Rng rng) {
  for (size_t first = 0; first < chains_.rows(); first += ladder_.size()) {
    for (size_t k = sweeps_ / kSweepsPerExchange % 2; k + 1 < ladder_.size(); k += 2) {
      size_t& inner = holders_[first + k];
      size_t& outer = holders_[first + k + 1];
      const auto strain = [&](size_t chain) {
        return ladder_[k + 1].Energy(distances_[chain]) - ladder_[k].Energy(distances_[chain]);
      };
      if (rng.Uniform() < std::exp(strain(outer) - strain(inner))) std::swap(inner, outer);
    }
  }
}

void Umbrella::Record() {
  history_.push_back({chains_, distances_});
  if (history_.size() < kMostSnapshots) return;
  for (size_t k = 0; k < kMostSnapshots / 2; ++k) history_[k] = std::move(history_[2 * k + 1]);
  history_.resize(kMostSnapshots / 2);
  gap_ *= 2;
}

std::vector<double> Umbrella::Counts(size_t first_team, size_t end_team) const {
  std::vector<double> counts;
  for (const Snapshot& snapshot : Recent()) {
    for (size_t c = first_team * ladder_.size(); c < end_team * ladder_.size(); ++c) {
      const size_t distance = snapshot.distances[c];
      if (distance >= counts.size()) counts.resize(distance + 1);
      ++counts[distance];
    }
  }
  return counts;
}

std::vector<double> Umbrella::Means(size_t team, std::span<const double> weights) const {
  std::vector<double> means(target_->units());
  for (const Snapshot& snapshot : Recent()) {
    for (size_t c = team * ladder_.size(); c < (team + 1) * ladder_.size(); ++c) {
      const double weight = weights[snapshot.distances[c]];
      ForEachOne(snapshot.states.view().row(c), [&](size_t i) { means[i] += weight; });
    }
  }
  return means;
}

// Each team is an estimate of its own, and their spread gives the errors.
void Umbrella::Conclude() {
  constexpr double kNoMass = 1e-6;
  const size_t beyond = radius_.farthest_near() + 1;
  std::vector<double> log_nears;
  std::vector<std::vector<double>> log_tails(ladder_.size());  // From each spring's length on.
  std::vector<std::vector<double>> means(target_->units());
  for (size_t team = 0; team < kTeams; ++team) {
    const std::vector<double> counts = Counts(team, team + 1);
    const std::vector<double> weights = ReadingWeights(ladder_, counts);
    log_nears.push_back(std::log(std::max(kNoMass, 1 - MassFrom(beyond, counts, weights))));
    for (size_t k = 0; k < ladder_.size(); ++k) {
      const auto length = static_cast<size_t>(ladder_[k].length);
      log_tails[k].push_back(std::log(kNoMass + MassFrom(length, counts, weights)));
    }
    for (size_t i = 0; const double mean : Means(team, weights)) means[i++].push_back(mean);
  }
  const std::vector<double> counts = Counts(0, kTeams);
  const double far = MassFrom(beyond, counts, ReadingWeights(ladder_, counts));
  findings_ = {.log_near = std::log(std::max(kNoMass, 1 - far)),
               .error = MomentsOf(log_nears).se(),
               .sides_agree = SidesAgree(log_nears) && std::ranges::all_of(log_tails, SidesAgree),
               .strays = static_cast<size_t>(std::ranges::count(astray_, 1)),
               .effective = std::accumulate(counts.begin(), counts.end(), 0.0) / 2};
  for (const std::vector<double>& by_team : means) {
    const Moments moments = MomentsOf(by_team);
    const double variance = moments.mean * (1 - moments.mean);
    if (variance < kNoMass || moments.sd == 0) continue;
    findings_.effective = std::min(findings_.effective, variance / Square(moments.se()));
  }
}

}  // namespace boltzlab
