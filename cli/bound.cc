#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "api/services/services.h"
#include "cli/command.h"
#include "cli/console.h"
#include "core/base/check.h"
#include "core/bounds/formulas.h"

namespace boltzlab {
namespace {

struct BoundFlags {
  std::string model;
  std::optional<uint64_t> k;
  std::optional<uint64_t> m;
  std::optional<double> B;
  std::optional<double> W;
  std::optional<double> C;
  uint64_t n = 0;
  std::optional<double> vc;
};

// The smallest family that holds the model.
std::pair<RbmFamily, HiddenEdges> FamilyOfModel(const std::string& path) {
  const FitResult loaded = services::ReadFitted(Input::FromFile(path)).fit;
  NoticeAll(loaded.diagnostics);
  const BoltzmannMachine& machine = loaded.model.machine;
  if (machine.hidden() == 0 || machine.HasVisibleEdges()) {
    throw InputError(
        "{} is no RBM: the bounds need hidden units, and edges only between the "
        "layers, as `fit --hidden M --select none` gives",
        path);
  }
  return {FamilyOf(machine), HiddenEdgesOf(machine)};
}

std::pair<RbmFamily, HiddenEdges> FamilyFrom(const BoundFlags& flags) {
  if (flags.model.empty() && flags.k && flags.m && flags.B && flags.W)
    return {{*flags.k, *flags.m, *flags.B, *flags.W, flags.C.value_or(0)}, {}};
  if (flags.model.empty() || flags.k || flags.m || flags.B || flags.W || flags.C)
    throw InputError("give either a model, or all of --k, --m, --B and --W");
  return FamilyOfModel(flags.model);
}

ExitStatus PrintBounds(const BoundFlags& flags) {
  const auto [family, hidden] = FamilyFrom(flags);
  const SampleQuantities sample = DataFreeQuantities(family.k, flags.n);
  std::string csv = "class,k,m,n,B,W,C,paper_bound,proved_bound\n";
  for (const FunctionClass function :
       {FunctionClass::kLinear, FunctionClass::kFreeEnergy, FunctionClass::kLogLikelihood,
        FunctionClass::kMeanFieldCd}) {
    // A deep machine has only our bound, on its log-likelihood.
    const bool deep = hidden.edges > 0;
    if (deep && function != FunctionClass::kLogLikelihood) continue;
    const double printed =
        deep ? NAN : PrintedBound(function, family, flags.n, flags.vc.value_or(NAN));
    csv += fmt::format(
        "{},{},{},{},{},{},{},{},{}\n", NameOf(function), family.k, family.m, flags.n, family.B,
        family.W, family.C, std::isnan(printed) ? "" : fmt::format("{}", printed),
        deep ? DeepBound(family, hidden, flags.n) : ProvedBound(function, family, sample));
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
  return {
      "bound",
      "Bounds on the Rademacher complexity of a family of RBMs, as CSV",
      {"boltzlab bound rbm.json --n 1000", "boltzlab bound --k 10 --m 4 --B 1 --W 1 --n 200"},
      {{"MODEL", &flags->model, "An RBM or a deep machine, whose sizes and norms set the family"},
       {"k", &flags->k, "Visible units", {1, 1e9}},
       {"m", &flags->m, "Hidden units", {1, 1e9}},
       {"B", &flags->B, "The largest L1 norm of the visible biases", {0}},
       {"W", &flags->W, "The largest L1 norm of a hidden unit's weights", {0}},
       {"C", &flags->C, "The largest size of a hidden bias (default: 0)", {0}},
       {"n", &flags->n, "Rows of data", {1, 1e15}},
       {"vc", &flags->vc, "The VC dimension that the paper's bound for CD needs", {0}}},
      {"n"},
      [flags] { return PrintBounds(*flags); }};
}

}  // namespace boltzlab
