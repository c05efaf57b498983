#include "core/infer/queries/chains.h"

#include <algorithm>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/kernels/gibbs.h"
#include "core/model/compiled_model.h"

namespace boltzlab {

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
  // Between two calls of the kernel, which visit about so many weights, it can be interrupted.
  constexpr size_t kWorkOfACall = size_t{1} << 32;
  const size_t work = std::max<size_t>(count, 16) * (machine.edges().size() + 8 * model.units());
  const size_t each = DivideUp(kWorkOfACall, work);
  Stage stage(context, "running chains", static_cast<double>(sweeps));
  for (size_t done = 0; done < sweeps; done += each) {
    const size_t now = std::min(each, sweeps - done);
    GibbsSweeps(context, model.couplings(), model.float_biases(), {now}, rng.Fork(done),
                chains.mutable_view());
    stage.Advance(static_cast<double>(now));
  }
  return chains;
}

std::vector<double> Energies(const Context& context, const BoltzmannMachine& machine,
                             const BitMatrix& rows) {
  Require(rows.columns() == machine.units() ||
              (rows.columns() == machine.visible() && !machine.HasHiddenEdges()),
          "Energies: rows of {} for {} units", rows.columns(), machine.units());
  const CompiledModel model(machine);
  std::vector<double> energies(rows.rows());
  context.ForEach(rows.rows(), [&](size_t r) {
    const std::vector<double> fields = model.Fields(rows.view().row(r));
    energies[r] -= model.Exponent(rows.view().row(r), fields);
    for (size_t j = rows.columns(); j < fields.size(); ++j) energies[r] -= Softplus(fields[j]);
  });
  return energies;
}

}  // namespace boltzlab
