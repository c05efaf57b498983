#include "experiments/studies/calibration/families.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <vector>

#include "core/base/math.h"
#include "core/infer/method.h"

namespace boltzlab::calibration {
namespace {

double Between(double low, double high, Rng& rng) { return low + (high - low) * rng.Uniform(); }

double Pairs(size_t count) { return static_cast<double>(count * (count - 1)) / 2; }

double LogAdd(double a, double b) { return a == -HUGE_VAL ? b : a + Softplus(b - a); }

// ln of the ways to choose each number of `size` things.
std::vector<double> LogBinomials(size_t size) {
  std::vector<double> logs = {0};
  for (size_t k = 1; k <= size; ++k) {
    logs.push_back(logs.back() +
                   std::log(static_cast<double>(size + 1 - k) / static_cast<double>(k)));
  }
  return logs;
}

// Swaps the names of the two values for a random half of the units.
KnownModel Relabelled(KnownModel model, Rng& rng) {
  BoltzmannMachine& machine = model.machine;
  std::vector<bool> swapped;
  for (double& bias : machine.biases()) {
    swapped.push_back(rng.Uniform() < 0.5);
    if (!swapped.back()) continue;
    model.means[swapped.size() - 1] = 1 - model.means[swapped.size() - 1];
    model.log_z -= bias;
    bias = -bias;
  }
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    const auto [a, b] = machine.edges()[e];
    double& weight = machine.weights()[e];
    if (swapped[a] && swapped[b]) model.log_z -= weight;
    if (swapped[a]) machine.biases()[b] += swapped[b] ? -weight : weight;
    if (swapped[b]) machine.biases()[a] += swapped[a] ? -weight : weight;
    if (swapped[a] != swapped[b]) weight = -weight;
  }
  return model;
}

// From weights, and fields of this sd in +-1 coding.
KnownModel WithFields(const Kernels& kernels, BoltzmannMachine machine, double sd, Rng& rng) {
  for (double& bias : machine.biases()) bias = sd * rng.Normal();
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    machine.biases()[machine.edges()[e].a] -= machine.weights()[e] / 2;
    machine.biases()[machine.edges()[e].b] -= machine.weights()[e] / 2;
  }
  return Relabelled(Solved(kernels, std::move(machine)), rng);
}

KnownModel Tree(const Kernels& kernels, size_t variables, Rng rng) {
  const double hubs = Between(1, 4, rng);  // The higher, the more edges meet in the first units.
  std::vector<Edge> edges;
  for (uint32_t i = 1; i < variables; ++i) {
    edges.push_back({static_cast<uint32_t>(i * std::pow(rng.Uniform(), hubs)), i});
  }
  BoltzmannMachine machine(variables, 0, edges);
  const double sd = Between(1, 6, rng);
  for (double& weight : machine.weights()) weight = sd * rng.Normal();
  return WithFields(kernels, machine, Between(0, 1.5, rng), rng);
}

// Layers of `width` x `depth` units, one on another. The last may be incomplete.
BoltzmannMachine Box(size_t variables, uint32_t width, uint32_t depth) {
  std::vector<Edge> edges;
  for (uint32_t i = 0; i < variables; ++i) {
    if (i % width != 0) edges.push_back({i - 1, i});
    if (i / width % depth != 0) edges.push_back({i - width, i});
    if (i >= width * depth) edges.push_back({i - width * depth, i});
  }
  return {variables, 0, edges};
}

BoltzmannMachine SquareLattice(size_t variables) {
  return Box(variables, std::min<uint32_t>(14, static_cast<uint32_t>(std::sqrt(variables))), 1);
}

BoltzmannMachine CubicLattice(size_t variables) {
  const auto side = std::min<uint32_t>(4, static_cast<uint32_t>(std::cbrt(variables)));
  return Box(variables, side, side);
}

// Gaussian couplings of +-1 spins, at an inverse temperature of 1 to 4. Half have no field.
KnownModel SpinGlass(const Kernels& kernels, BoltzmannMachine machine, Rng& rng) {
  const double beta = Between(1, 4, rng);
  for (double& weight : machine.weights()) weight = 4 * beta * rng.Normal();
  return WithFields(kernels, std::move(machine), rng.Uniform() < 0.5 ? 0 : Between(0, 2, rng), rng);
}

KnownModel SquareGlass(const Kernels& kernels, size_t variables, Rng rng) {
  return SpinGlass(kernels, SquareLattice(variables), rng);
}

KnownModel CubicGlass(const Kernels& kernels, size_t variables, Rng rng) {
  return SpinGlass(kernels, CubicLattice(variables), rng);
}

// A ferromagnet with no field, at or just beyond the critical weight of its infinite lattice. A
// small one orders a little later.
KnownModel Critical(const Kernels& kernels, size_t variables, Rng rng) {
  const bool cubic = rng.Uniform() < 0.5;
  BoltzmannMachine machine = cubic ? CubicLattice(variables) : SquareLattice(variables);
  std::ranges::fill(machine.weights(), (cubic ? 0.8866 : 1.7627) * Between(1, 1.25, rng));
  return WithFields(kernels, std::move(machine), 0, rng);
}

// Each hidden unit stores a random pattern. Their modes have about the weight of the state with no
// hidden unit on, or far more, and are either equal or spread over several nats.
KnownModel Patterns(const Kernels& kernels, size_t variables, Rng rng) {
  const size_t hidden = std::min(variables / 2, 12 + rng.Below(9));
  BoltzmannMachine machine = BoltzmannMachine::Layered(variables, hidden, {});
  const double strength = Between(2, 5, rng);
  const double lead = Between(-2, 8, rng);
  const double sd = rng.Uniform() < 0.5 ? 0 : 3;
  for (double& bias : machine.biases().subspan(variables)) bias = lead + sd * rng.Normal();
  for (size_t e = 0; const Edge edge : machine.edges()) {
    const double weight = machine.weights()[e++] = rng.Uniform() < 0.5 ? strength : -strength;
    machine.biases()[edge.b] -= Softplus(weight) - Softplus(0);
  }
  return Relabelled(Solved(kernels, std::move(machine)), rng);
}

// A ferromagnet on either side of its critical weight of 1.76, or a warm spin glass.
KnownModel Lattice(const Kernels& kernels, size_t variables, Rng rng) {
  BoltzmannMachine machine = SquareLattice(variables);
  const bool glass = rng.Uniform() < 0.5;
  const double scale = Between(1, 4, rng);
  for (double& weight : machine.weights()) weight = glass ? scale * rng.Normal() : scale;
  return WithFields(kernels, machine, Between(0, 0.5, rng), rng);
}

// Each hidden unit has weights to some share of the visible ones.
KnownModel Rbm(const Kernels& kernels, size_t variables, Rng rng) {
  BoltzmannMachine machine = BoltzmannMachine::Layered(variables, 6 + rng.Below(11), {});
  const double share = Between(0.2, 1, rng);
  const double sd = Between(2, 12, rng) / std::sqrt(share * static_cast<double>(variables));
  for (double& weight : machine.weights()) weight = rng.Uniform() < share ? sd * rng.Normal() : 0;
  return WithFields(kernels, machine, Between(0, 1, rng), rng);
}

// Units that are all alike, so that only the number of ones among them matters.
struct Group {
  size_t size = 0;
  double bias = 0;
  double weight = 0;    // Of each pair within it.
  double to_crowd = 0;  // Of a core: its weight to each unit of the crowd.

  double Exponent(size_t ones) const {
    return bias * static_cast<double>(ones) + weight * Pairs(ones);
  }
};

// A crowd, and cores that exclude each other. Each core that is on changes the crowd, and so makes
// a mode of its own width. All pairs have an edge.
struct Cluster {
  static constexpr double kBetweenCores = -1.5;

  Group crowd;
  std::vector<Group> cores;

  // Adds a core whose mode has about exp(`lead`) times the mass of that with no core on.
  void AddCore(size_t size, double weight, double to_crowd, double lead) {
    const std::vector<double> ways = LogBinomials(crowd.size);
    double off = -HUGE_VAL;
    double on = -HUGE_VAL;
    for (size_t k = 0; k <= crowd.size; ++k) {
      off = LogAdd(off, ways[k] + crowd.Exponent(k));
      on = LogAdd(on, ways[k] + crowd.Exponent(k) + to_crowd * static_cast<double>(size * k));
    }
    const double bias = (lead + off - on - weight * Pairs(size)) / static_cast<double>(size);
    cores.push_back({size, bias, weight, to_crowd});
  }

  // ln of the weight of the states with each number of ones.
  std::vector<double> ByCount() const {
    size_t units = crowd.size;
    size_t choices = 1;
    for (const Group& core : cores) units += core.size, choices *= core.size + 1;
    std::vector<double> logs(units + 1, -HUGE_VAL);
    const std::vector<double> ways = LogBinomials(crowd.size);
    for (size_t choice = 0; choice < choices; ++choice) {
      size_t ones = 0;
      double exponent = 0;
      double field = 0;
      for (size_t rest = choice; const Group& core : cores) {
        const size_t k = rest % (core.size + 1);
        rest /= core.size + 1;
        exponent += LogBinomials(core.size)[k] + core.Exponent(k) +
                    kBetweenCores * static_cast<double>(k * ones);
        field += core.to_crowd * static_cast<double>(k);
        ones += k;
      }
      for (size_t k = 0; k <= crowd.size; ++k) {
        logs[ones + k] = LogAdd(logs[ones + k], exponent + ways[k] + crowd.Exponent(k) +
                                                    field * static_cast<double>(k));
      }
    }
    return logs;
  }
};

// The mean of a group's units, from the slope of ln Z in their bias. `log_z` reads the group.
double MeanOf(Group& group, const std::function<double()>& log_z) {
  constexpr double kStep = 1e-5;
  const double bias = group.bias;
  group.bias = bias + kStep;
  const double above = log_z();
  group.bias = bias - kStep;
  const double below = log_z();
  group.bias = bias;
  return std::clamp((above - below) / (2 * kStep * static_cast<double>(group.size)), 0.0, 1.0);
}

// `all` has every unit of the clusters, and adds to their parameters.
double LogZOf(const std::vector<Cluster>& clusters, const Group& all) {
  std::vector<double> logs = {0};
  for (const Cluster& cluster : clusters) {
    const std::vector<double> own = cluster.ByCount();
    std::vector<double> both(logs.size() + own.size() - 1, -HUGE_VAL);
    for (size_t a = 0; a < logs.size(); ++a) {
      for (size_t b = 0; b < own.size(); ++b) both[a + b] = LogAdd(both[a + b], logs[a] + own[b]);
    }
    logs = both;
  }
  double log_z = -HUGE_VAL;
  for (size_t k = 0; k < logs.size(); ++k) log_z = LogAdd(log_z, logs[k] + all.Exponent(k));
  return log_z;
}

// The clusters side by side, with `joining` added to every pair's weight in +-1 coding.
KnownModel Joined(std::vector<Cluster> clusters, double joining, Rng& rng) {
  std::vector<std::pair<const Cluster*, Group*>> homes;
  for (Cluster& cluster : clusters) {
    homes.insert(homes.end(), cluster.crowd.size, {&cluster, &cluster.crowd});
    for (Group& core : cluster.cores) homes.insert(homes.end(), core.size, {&cluster, &core});
  }
  const Group all{homes.size(), -joining * static_cast<double>(homes.size() - 1) / 2, joining};
  const auto log_z = [&] { return LogZOf(clusters, all); };
  KnownModel model{{all.size, 0, AllEdges(all.size)}, log_z()};

  Shuffle(homes, rng);
  std::map<const Group*, double> means;
  for (size_t i = 0; const auto& [cluster, group] : homes) {
    model.machine.biases()[i++] = all.bias + group->bias;
    if (!means.contains(group)) means[group] = MeanOf(*group, log_z);
    model.means.push_back(means[group]);
  }
  for (size_t e = 0; e < model.machine.edges().size(); ++e) {
    const auto [cluster, a] = homes[model.machine.edges()[e].a];
    const auto [other, b] = homes[model.machine.edges()[e].b];
    double& weight = model.machine.weights()[e] = joining;
    if (cluster != other) continue;
    const bool with_crowd = a == &cluster->crowd || b == &cluster->crowd;
    weight +=
        a == b ? a->weight : (with_crowd ? a->to_crowd + b->to_crowd : Cluster::kBetweenCores);
  }
  return Relabelled(std::move(model), rng);
}

// With a coupling of 1 it is critical. `lead` is the field's effect between all on and all off.
Group Magnet(size_t size, double coupling, double lead) {
  const auto n = static_cast<double>(size);
  return {size, lead / n - 2 * coupling, 4 * coupling / (n - 1)};
}

// A wide mode, and `count` narrower ones that a temperature ladder passes by.
Cluster FirstOrder(size_t size, size_t count, Rng& rng) {
  const size_t core = std::clamp<size_t>(size / (count + 2), 3, 6 + rng.Below(9));
  Cluster cluster{Magnet(size - count * core, Between(0, 0.5, rng), 0)};
  for (size_t k = 0; k < count; ++k) {
    const double to_crowd = (k % 2 == 0 ? -1 : 1) * Between(1, 7, rng) / static_cast<double>(core);
    cluster.AddCore(core, Between(14, 28, rng) / static_cast<double>(core), to_crowd,
                    Between(-3, 3, rng));
  }
  return cluster;
}

// One unit that switches a densely joined crowd off.
Cluster Gated(size_t size, Rng& rng) {
  Cluster cluster{Magnet(size - 1, Between(0.1, 0.8, rng), 0)};
  cluster.AddCore(1, 0, -Between(2, 9, rng), Between(-4, 4, rng));
  return cluster;
}

KnownModel CurieWeiss(const Kernels& /*kernels*/, size_t variables, Rng rng) {
  const double coupling = Between(0.5, 3, rng);
  return Joined({{Magnet(variables, coupling, Between(-4, 4, rng))}}, 0, rng);
}

KnownModel TwoModes(const Kernels& /*kernels*/, size_t variables, Rng rng) {
  return Joined({FirstOrder(variables, 1, rng)}, 0, rng);
}

KnownModel SeveralModes(const Kernels& /*kernels*/, size_t variables, Rng rng) {
  return Joined({FirstOrder(variables, 2 + rng.Below(2), rng)}, 0, rng);
}

KnownModel Gate(const Kernels& /*kernels*/, size_t variables, Rng rng) {
  return Joined({Gated(variables, rng)}, 0, rng);
}

// Up to 25 blocks of the kinds above, weakly joined.
KnownModel Blocks(const Kernels& /*kernels*/, size_t variables, Rng rng) {
  const size_t count = std::max<size_t>(2, variables / (8 + rng.Below(25)));
  std::vector<Cluster> clusters;
  for (size_t k = 0; k < count; ++k) {
    const size_t size = (variables + k) / count;
    const size_t kind = rng.Below(3);
    if (kind == 0) clusters.push_back({Magnet(size, 4, Between(-2, 2, rng))});
    if (kind == 1) clusters.push_back(FirstOrder(size, 1, rng));
    if (kind == 2) clusters.push_back(Gated(size, rng));
  }
  const double coupling = Between(-1, 1, rng);
  return Joined(clusters,
                coupling * 4 * static_cast<double>(count) / Square(static_cast<double>(variables)),
                rng);
}

// One-hot groups that tend to take the same level, from independent to aligned: a Potts model.
KnownModel OneHot(const Kernels& /*kernels*/, size_t variables, Rng rng) {
  // States that are not one-hot then have under exp(-20) of the mass.
  constexpr double kBias = 25;
  constexpr double kExclusion = -75;
  const size_t groups = 3 + rng.Below(std::clamp<size_t>(variables / 5, 3, 8) - 2);
  const size_t levels = variables / groups;
  const double coupling = Between(0.6, 5, rng) * std::log(levels) / static_cast<double>(groups);
  const double sd = Between(0, 0.3, rng);
  std::vector<Group> by_level;
  for (size_t level = 0; level < levels; ++level) {
    by_level.push_back({groups, kBias + sd * rng.Normal(), coupling});
  }
  const auto log_z = [&] {
    // ln of the weight with which the levels so far take each number of the groups.
    std::vector<double> logs(groups + 1, -HUGE_VAL);
    logs[0] = 0;
    for (const Group& level : by_level) {
      for (size_t taken = groups; taken > 0; --taken) {
        const std::vector<double> ways = LogBinomials(taken);
        for (size_t k = 1; k <= taken; ++k) {
          logs[taken] = LogAdd(logs[taken], logs[taken - k] + ways[k] + level.Exponent(k));
        }
      }
    }
    return logs[groups];
  };
  KnownModel model{{groups * levels, 0, AllEdges(groups * levels)}, log_z()};
  for (Group& level : by_level) model.means.push_back(MeanOf(level, log_z));
  for (size_t i = levels; i < groups * levels; ++i) model.means.push_back(model.means[i % levels]);
  for (size_t i = 0; double& bias : model.machine.biases()) bias = by_level[i++ % levels].bias;
  for (size_t e = 0; const auto [a, b] : model.machine.edges()) {
    const double across = a % levels == b % levels ? coupling : 0;
    model.machine.weights()[e++] = a / levels == b / levels ? kExclusion : across;
  }
  return Relabelled(std::move(model), rng);
}

}  // namespace

KnownModel Solved(const Kernels& kernels, BoltzmannMachine machine) {
  std::vector<double> means(machine.units());
  const double log_z = ExactPlan::Demand(machine).LogZ(kernels, machine, means).value;
  return {std::move(machine), log_z, std::move(means)};
}

std::span<const Family> Families() {
  static constexpr std::array<Family, 13> kFamilies = {{{"tree", Tree},
                                                        {"grid", Lattice},
                                                        {"critical", Critical},
                                                        {"glass-2d", SquareGlass},
                                                        {"glass-3d", CubicGlass},
                                                        {"curie-weiss", CurieWeiss},
                                                        {"two-modes", TwoModes},
                                                        {"several-modes", SeveralModes},
                                                        {"gate", Gate},
                                                        {"blocks", Blocks},
                                                        {"rbm", Rbm},
                                                        {"patterns", Patterns},
                                                        {"one-hot", OneHot}}};
  return kFamilies;
}

}  // namespace boltzlab::calibration
