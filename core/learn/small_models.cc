#include "core/learn/small_models.h"

#include <vector>

#include "core/base/check.h"
#include "core/kernels/side_by_side.h"
#include "core/learn/trainer.h"

namespace boltzlab {
namespace {

// The kernel's place for each of machine.parameters().
std::vector<size_t> Places(const BoltzmannMachine& machine, SmallLayout layout) {
  const size_t n = layout.visible;
  std::vector<size_t> places;
  for (size_t i = 0; i < machine.units(); ++i) {
    places.push_back(i < n ? SmallLayout::VisibleBias(i) : layout.HiddenBias(i - n));
  }
  for (const auto [a, b] : machine.edges()) {
    places.push_back(b < n ? layout.VisibleWeight(b, a) : layout.HiddenWeight(a, b - n));
  }
  return places;
}

}  // namespace

void FitSmallModels(const Kernels& kernels, const SmallCdOptions& options, Rng rng,
                    std::span<SmallModel> models) {
  if (models.empty()) return;
  const SmallLayout layout{models[0].machine.visible(), models[0].machine.hidden()};
  std::vector<std::vector<uint32_t>> rows(models.size());
  std::vector<SmallFit> fits;
  for (size_t m = 0; m < models.size(); ++m) {
    const auto& [data, machine] = models[m];
    Require(machine.visible() == layout.visible && machine.hidden() == layout.hidden &&
                data->columns() == layout.visible && !machine.HasHiddenEdges(),
            "FitSmallModels: model {} is not a {} x {} machine with unconnected hidden units", m,
            layout.visible, layout.hidden);
    const bool same_rows = m > 0 && data == models[m - 1].data;
    if (!same_rows) rows[m] = data->States();
    SmallFit fit{same_rows ? fits.back().rows : rows[m], std::vector<float>(layout.size()),
                 std::vector<float>(layout.size())};
    const std::vector<size_t> places = Places(machine, layout);
    for (size_t p = 0; p < places.size(); ++p) {
      fit.parameters[places[p]] = static_cast<float>(machine.parameters()[p]);
      fit.mask[places[p]] = 1;
    }
    fits.push_back(std::move(fit));
  }

  SmallSchedule schedule{
      .batch = options.batch, .sweeps = options.sweeps, .persistent = options.persistent};
  for (size_t step = 0; step < options.steps; ++step) {
    schedule.rates.push_back(static_cast<float>(DecayedRate(options.rate, step, options.steps)));
  }
  TrainSideBySide(kernels, layout, schedule, rng, fits);

  for (size_t m = 0; m < models.size(); ++m) {
    const std::vector<size_t> places = Places(models[m].machine, layout);
    for (size_t p = 0; p < places.size(); ++p) {
      models[m].machine.parameters()[p] = fits[m].parameters[places[p]];
    }
  }
}

}  // namespace boltzlab
