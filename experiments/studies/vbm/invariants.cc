// What the VBM's tables obey on any seed, because its likelihood has one maximum.
#include <algorithm>
#include <cmath>

#include "experiments/studies/vbm/vbm.h"

namespace boltzlab::vbm {
namespace {

constexpr double kExactness = 1e-6;  // Of an exact fit's KL, in nats.

using Measure = std::optional<double>;

Measure GapToExactFit(const TableRow& row) {
  const std::optional<TableRow> exact = row.With({{"learner", "ml"}, {"steps", 0}});
  if (row.Is("learner", "ml") || !exact || !exact->Is("edges", row["edges"])) return std::nullopt;
  return std::abs(row["kl_sample"] - (*exact)["kl_sample"]);
}

// On few rows an exact fit now and then has large weights, which a short run of CD does not reach.
// A faulty learner is off in two replicates running.
Measure RepeatedGapToExactFit(const TableRow& row) {
  const std::optional<TableRow> next = row.With({{"replicate", row["replicate"] + 1}});
  return next ? std::min(GapToExactFit(row), GapToExactFit(*next)) : std::nullopt;
}

Measure LossToSmallerModel(const TableRow& row) {
  const std::optional<TableRow> none = row.With({{"method", "none"}});
  const std::optional<TableRow> full = row.With({{"method", "full"}});
  if (!row.Is("learner", "ml") || !none || !full) return std::nullopt;
  return std::max(row["kl_sample"] - (*none)["kl_sample"], (*full)["kl_sample"] - row["kl_sample"]);
}

Measure GainOverBestModel(const TableRow& row) { return row["kl_best_vbm"] - row["kl_true"]; }

// This one is a regularity and no theorem. Confidence judges a pair alone, which among a few
// variables can be far from what its edge adds.
Measure LossToRandomEdges(const TableRow& row) {
  constexpr double kFewestVariables = 8;
  if (row["variables"] < kFewestVariables) return std::nullopt;
  const std::optional<TableRow> random = row.With({{"order", "rand"}});
  if (!row.Is("learner", "ml") || !row.Is("order", "cif") || !random) return std::nullopt;
  return row["kl_sample"] - (*random)["kl_sample"];
}

}  // namespace

void AddInvariants(TableSchema& methods, TableSchema& curves) {
  const Invariant gap{
      "kl_sample",
      "the gap between CD and the exact fit of the same edges, here and in the next replicate,",
      0.05, RepeatedGapToExactFit};
  const Invariant gain{"kl_true", "the gain over the best VBM", kExactness, GainOverBestModel};
  methods.invariants = {gap,
                        gain,
                        {"kl_sample", "an exact fit's loss to a model that it contains", kExactness,
                         LossToSmallerModel}};
  curves.invariants = {gap,
                       gain,
                       {"kl_sample", "the loss of the most confident edges to as many random ones",
                        0.05, LossToRandomEdges}};
}

}  // namespace boltzlab::vbm
