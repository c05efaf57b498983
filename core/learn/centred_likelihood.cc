#include "core/learn/centred_likelihood.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>

#include "core/base/check.h"
#include "core/kernels/lane_likelihood.h"
#include "core/learn/quasi_newton.h"
#include "core/learn/vectors.h"

namespace boltzlab {
namespace {

constexpr size_t kMemoryOfLanes = 10;
// A fit ends early when its gradient, in root mean square, nears the rounding of single precision.
constexpr double kFlatInLanes = 2e-6;

std::vector<double> CentredParameters(const BoltzmannMachine& machine) {
  std::vector<double> centred;
  for (const double bias : machine.biases()) centred.push_back(bias / 2);
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    const double weight = machine.weights()[e] / 4;
    centred.push_back(weight);
    centred[machine.edges()[e].a] += weight;
    centred[machine.edges()[e].b] += weight;
  }
  return centred;
}

// Where the kernel keeps a machine's parameters. A deep machine is an RBM between its even layers,
// of which the variables are the first, and its odd ones.
struct Placement {
  explicit Placement(const BoltzmannMachine& machine) {
    std::vector<size_t> starts = {0, machine.visible(), machine.units()};
    if (!machine.layers().empty()) starts = machine.LayerStarts();
    Require(!machine.layers().empty() || !machine.HasHiddenEdges(),
            "FitCentred: there are edges among the hidden units");
    std::vector<bool> odd;
    std::vector<size_t> index;  // Within the unit's side.
    for (size_t l = 0; l + 1 < starts.size(); ++l) {
      for (size_t unit = starts[l]; unit < starts[l + 1]; ++unit) {
        odd.push_back(l % 2 == 1);
        index.push_back(l % 2 == 1 ? layout.hidden++ : layout.visible++);
      }
    }
    layout.visible = std::max(layout.visible, kLowUnits);  // Units without edges change nothing.
    for (size_t unit = 0; unit < machine.units(); ++unit)
      places.push_back(odd[unit] ? layout.HiddenBias(index[unit]) : index[unit]);
    for (const auto [a, b] : machine.edges()) {
      places.push_back(odd[b]   ? layout.HiddenWeight(index[a], index[b])
                       : odd[a] ? layout.HiddenWeight(index[b], index[a])
                                : layout.VisibleWeight(index[b], index[a]));
    }
  }

  SmallLayout layout;
  std::vector<size_t> places;
};

// One fit in one lane. Its optimiser reads the objective from the kernel's last evaluation.
class LaneDescent {
 public:
  LaneDescent(const CentredFit& fit, const CentredOptions& options, LikelihoodLanes& lanes,
              size_t lane)
      : machine_(*fit.machine), options_(options), lanes_(lanes), lane_(lane) {
    Require(fit.data->size() == lanes.data.size() && VariablesOf(*fit.data) == machine_.visible() &&
                placement_.layout.visible == lanes.layout.visible &&
                placement_.layout.hidden == lanes.layout.hidden,
            "FitCentred: the machines and their tables differ in size");
    for (size_t x = 0; x < lanes.data.size(); ++x)
      lanes.data[x][lane] = static_cast<float>((*fit.data)[x]);
    for (LaneNumbers& parameter : lanes.parameters) parameter[lane] = 0;
    Submit();
  }

  // Takes in an evaluation, and asks for the next. At the end, it returns the moments' error.
  std::optional<double> Continue() {
    if (!descent_) {
      descent_.emplace(std::bind_front(&LaneDescent::Loss, this), nullptr, point_, kMemoryOfLanes);
    } else if (!descent_->TryLength()) {
      Submit();
      return std::nullopt;
    }
    const std::span<const double> gradient = descent_->gradient();
    const double error = std::sqrt(Dot(gradient, gradient) / static_cast<double>(gradient.size()));
    if (!std::isfinite(descent_->value() + error)) return HUGE_VAL;
    if (steps_ == options_.steps || error < kFlatInLanes) {
      if (steps_ == 0) return error;
      std::ranges::copy(point_, machine_.parameters().begin());
      machine_ = Uncentred(machine_);
      return error;
    }
    ++steps_;
    descent_->Plan();
    descent_->BeginSearch();
    Submit();
    return std::nullopt;
  }

 private:
  void Submit() {
    for (size_t p = 0; p < point_.size(); ++p)
      lanes_.parameters[placement_.places[p]][lane_] = static_cast<float>(point_[p]);
  }

  double Loss(std::span<const double> point, std::span<double> gradient) const {
    for (size_t p = 0; p < point.size(); ++p)
      gradient[p] = lanes_.gradient[placement_.places[p]][lane_];
    AddScaled(2 * options_.penalty, point, gradient);
    return lanes_.loss[lane_] + options_.penalty * Dot(point, point);
  }

  BoltzmannMachine& machine_;
  CentredOptions options_;
  LikelihoodLanes& lanes_;
  size_t lane_;
  Placement placement_{machine_};
  std::vector<double> point_ = CentredParameters(machine_);
  std::optional<Lbfgs> descent_;
  size_t steps_ = 0;
};

}  // namespace

// With s = 2 x - 1, the term w s_a s_b is w (4 x_a x_b - 2 x_a - 2 x_b) and a constant.
BoltzmannMachine Uncentred(BoltzmannMachine centred) {
  for (double& bias : centred.biases()) bias *= 2;
  for (size_t e = 0; e < centred.edges().size(); ++e) {
    const auto [a, b] = centred.edges()[e];
    for (const uint32_t unit : {a, b}) centred.biases()[unit] -= 2 * centred.weights()[e];
    centred.weights()[e] *= 4;
  }
  return centred;
}

std::vector<double> FitCentred(const Kernels& kernels, const CentredOptions& options,
                               std::span<const CentredFit> fits) {
  if (fits.empty()) return {};
  LikelihoodLanes lanes(Placement(*fits[0].machine).layout, fits[0].machine->visible());
  std::array<std::optional<LaneDescent>, kLikelihoodLanes> running;
  std::array<size_t, kLikelihoodLanes> fit_of{};
  std::vector<double> errors(fits.size());
  // A lane whose fit has ended takes the next one.
  for (size_t started = 0, ended = 0; ended < fits.size();) {
    for (size_t lane = 0; lane < kLikelihoodLanes && started < fits.size(); ++lane) {
      if (!running[lane])
        running[lane].emplace(fits[fit_of[lane] = started++], options, lanes, lane);
    }
    EvaluateLanes(kernels, lanes);
    for (size_t lane = 0; lane < kLikelihoodLanes; ++lane) {
      std::optional<LaneDescent>& fit = running[lane];
      const std::optional<double> error = fit ? fit->Continue() : std::nullopt;
      if (!error) continue;
      errors[fit_of[lane]] = *error;
      fit.reset();
      ++ended;
    }
  }
  return errors;
}

}  // namespace boltzlab
