#include "core/infer/queries/chains.h"

#include <algorithm>
#include <utility>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/infer/weights.h"
#include "core/kernels/gibbs.h"
#include "core/model/compiled_model.h"

namespace boltzlab {
namespace {

// Roughly, by GibbsSweeps and by CachedSweeps. A few of the chains tell how often units flip.
std::pair<double, double> NanosecondsOfASweep(const CompiledModel& model, const BitMatrix& chains) {
  const auto units = static_cast<double>(model.units());
  const auto links = static_cast<double>(model.couplings().CountLinks());
  const BitMatrix some = SpacedRows(chains, 4);
  double flips = 0;
  for (size_t r = 0; r < some.rows(); ++r) {
    for (size_t i = 0; const double field : model.Fields(some.view().row(r))) {
      flips += Sigmoid(some.Get(r, i++) ? -field : field) / static_cast<double>(some.rows());
    }
  }
  const double slowness = model.couplings().fits_tables() ? 1 : 100;  // Of the reference kernels.
  return {slowness * static_cast<double>(RoundUp(chains.rows(), 128)) * (0.5 * units + links / 150),
          slowness * static_cast<double>(chains.rows()) *
              (units + flips * (5 + std::min(links / units, units / 8)))};
}

}  // namespace

BitMatrix RunChains(const Context& context, const BoltzmannMachine& machine, const BitMatrix& start,
                    size_t count, size_t sweeps, Rng rng) {
  Require(start.rows() == 0 || start.columns() == machine.visible() ||
              start.columns() == machine.units(),
          "RunChains: rows of {} for {} visible units", start.columns(), machine.visible());
  Require(machine.schema().binary(), "inference needs binary variables");
  const CompiledModel model(machine);
  BitMatrix chains(count, model.units());
  context.ForEach(count, [&](size_t r) {
    Rng draws = rng.Fork("start").Fork(r);
    if (start.rows() == 0) {
      for (size_t i = 0; i < model.units(); ++i) chains.Set(r, i, draws.Uniform() < 0.5);
      return;
    }
    ChainState state(model, start.view().row(r % start.rows()));
    for (size_t j = start.columns(); j < model.units(); ++j) state.Redraw(j, draws);
    state.CopyTo(r, chains);
  });
  // Each call takes the kernel that suits the chains as they then are. The calls grow, up to a time
  // after which an interrupt should be looked for.
  constexpr double kLongestCall = 5e8;
  Stage stage(context, "running chains", static_cast<double>(sweeps));
  for (size_t done = 0; done < sweeps && count > 0;) {
    const auto [in_lanes, cached] = NanosecondsOfASweep(model, chains);
    const auto most = static_cast<size_t>(kLongestCall / std::min(in_lanes, cached)) + 1;
    const size_t now = std::min({8 * done + 32, most, sweeps - done});
    if (cached < in_lanes) {
      CachedSweeps(context, model.couplings(), model.float_biases(), now, rng.Fork(done),
                   chains.mutable_view());
    } else {
      GibbsSweeps(context, model.couplings(), model.float_biases(), {now}, rng.Fork(done),
                  chains.mutable_view());
    }
    done += now;
    stage.Advance(static_cast<double>(now));
  }
  return chains;
}

std::vector<double> Energies(const Context& context, const BoltzmannMachine& machine,
                             const BitMatrix& rows) {
  Require(rows.columns() == machine.units(), "Energies: rows of {} for {} units", rows.columns(),
          machine.units());
  const CompiledModel model(machine);
  std::vector<double> energies(rows.rows());
  context.ForEach(rows.rows(), [&](size_t r) {
    energies[r] -= model.Exponent(rows.view().row(r), model.Fields(rows.view().row(r)));
  });
  return energies;
}

}  // namespace boltzlab
