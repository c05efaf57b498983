#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/own_data.h"
#include "core/base/check.h"
#include "core/bounds/formulas.h"

namespace boltzlab {
namespace {

constexpr uint64_t kNotGiven = UINT64_MAX;

struct BoundFlags {
  std::string model;
  uint64_t k = kNotGiven;
  uint64_t m = kNotGiven;
  double B = NAN;
  double W = NAN;
  double C = NAN;
  uint64_t n = 0;
  double vc = NAN;
};

// The smallest family that holds the model.
RbmFamily FamilyOfModel(const std::string& path) {
  const BoltzmannMachine machine = LoadModel(path).machine;
  if (machine.hidden() == 0 || machine.HasVisibleEdges() || machine.HasHiddenEdges()) {
    throw InputError(
        "{} is no RBM: the bounds need hidden units, and edges only between the "
        "layers, as `fit --hidden M --select none` gives",
        path);
  }
  RbmFamily family{machine.visible(), machine.hidden()};
  for (const double bias : machine.biases().first(family.k)) family.B += std::abs(bias);
  for (size_t unit = family.k; unit < machine.units(); ++unit) {
    double norm = 0;
    for (size_t i = 0; i < family.k; ++i) norm += std::abs(machine.Weight(i, unit));
    family.W = std::max(family.W, norm);
    family.C = std::max(family.C, std::abs(machine.biases()[unit]));
  }
  return family;
}

RbmFamily FamilyFrom(const BoundFlags& flags) {
  const int given = std::ranges::count(std::array{flags.k != kNotGiven, flags.m != kNotGiven,
                                                  !std::isnan(flags.B), !std::isnan(flags.W)},
                                       true);
  if (flags.model.empty() ? given < 4 : given > 0 || !std::isnan(flags.C)) {
    throw InputError("give either a model, or all of --k, --m, --B and --W");
  }
  if (!flags.model.empty()) return FamilyOfModel(flags.model);
  const RbmFamily family{flags.k, flags.m, flags.B, flags.W, std::isnan(flags.C) ? 0 : flags.C};
  constexpr size_t kMostUnits = 1'000'000'000;
  if (std::min(family.k, family.m) == 0 || std::max(family.k, family.m) > kMostUnits) {
    throw InputError("--k and --m must be from 1 to {}", kMostUnits);
  }
  if (std::min({family.B, family.W, family.C}) < 0)
    throw InputError("--B, --W and --C cannot be negative");
  return family;
}

ExitStatus PrintBounds(const BoundFlags& flags) {
  const RbmFamily family = FamilyFrom(flags);
  if (flags.n == 0 || flags.n == UINT64_MAX)
    throw InputError("--n is {}, and must be a number of rows", flags.n);
  if (flags.vc < 0) throw InputError("--vc cannot be negative");
  const SampleQuantities sample = DataFreeQuantities(family.k, flags.n);
  std::string csv = "class,k,m,n,B,W,C,paper_bound,proved_bound\n";
  for (const FunctionClass function :
       {FunctionClass::kLinear, FunctionClass::kFreeEnergy, FunctionClass::kLogLikelihood,
        FunctionClass::kMeanFieldCd}) {
    const double printed = PrintedBound(function, family, flags.n, flags.vc);
    csv += fmt::format("{},{},{},{},{},{},{},{},{}\n", NameOf(function), family.k, family.m,
                       flags.n, family.B, family.W, family.C,
                       std::isnan(printed) ? "" : fmt::format("{}", printed),
                       ProvedBound(function, family, sample));
  }
  Print(csv);
  Notice(
      "paper_bound is as Zhang prints it, and does not always hold. proved_bound holds for any "
      "data, by this project's own proofs in docs/rademacher.md, which are not peer reviewed");
  return ExitStatus::kDone;
}

}  // namespace

Command BoundCommand() {
  const auto flags = std::make_shared<BoundFlags>();
  return {"bound",
          "Bounds on the Rademacher complexity of a family of RBMs, as CSV",
          {"boltzlab bound rbm.json --n 1000", "boltzlab bound --k 10 --m 4 --B 1 --W 1 --n 200"},
          {{"MODEL.json", &flags->model, "An RBM, whose sizes and norms set the family"},
           {"--k", &flags->k, "Visible units"},
           {"--m", &flags->m, "Hidden units"},
           {"--B", &flags->B, "The largest L1 norm of the visible biases"},
           {"--W", &flags->W, "The largest L1 norm of a hidden unit's weights"},
           {"--C", &flags->C, "The largest size of a hidden bias (default: 0)"},
           {"--n", &flags->n, "Rows of data", {}, true},
           {"--vc", &flags->vc, "The VC dimension that the paper's bound for CD needs"}},
          [flags] { return PrintBounds(*flags); }};
}

}  // namespace boltzlab
