// Queries about the rows of a deep machine whose hidden units are too many to sum out. The general
// annealer would search and plan afresh for each row. But given a row, such a machine has few modes
// and mean field nearly describes them, so a short way from there is enough.
//
// Each query returns nothing where the general methods should answer: for a machine without layers,
// where they are exact, and where the row leaves too many modes.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_DEEP_ROWS_H_
#define BOLTZLAB_CORE_INFER_QUERIES_DEEP_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/infer/method.h"
#include "core/infer/network.h"
#include "core/infer/queries/samples.h"
#include "core/infer/sampling/bipartite.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

struct RowAnswer;

// With this share of the budget, an exact sum takes about as long as DeepRows does.
inline constexpr double kDeepRowPasses = 256;

class DeepRows {
 public:
  // `rows` of `data` share the cap on annealing, which `options` set as for ln Z. A row is exact if
  // that is Affordable `options.passes` times. `network` is the machine's. The first three must
  // outlive it.
  DeepRows(const BoltzmannMachine& machine, const Network& network, const Observations& data,
           size_t rows, const InferOptions& options);

  // As ConditionedModel::LogZ, of the row's unknown units. `fields` are Network::Fields of the row.
  std::optional<LogZEstimate> LogSum(const Context& context, size_t row,
                                     std::span<const double> fields, double precision,
                                     Rng rng) const;
  // As UnknownPart::Answer, for `targets`. False if it has no answer.
  bool Answer(const Context& context, size_t row, std::span<const double> fields,
              std::span<const uint32_t> targets, double precision, Rng rng,
              RowAnswer& answer) const;
  // As SampleGiven.
  std::optional<Samples> Draw(const Context& context, size_t row, size_t count, Rng rng) const;

 private:
  // What one row leaves unknown.
  struct Unknown {
    BySide<Units> units;
    Bipartite rbm;
    MeanFields modes;
  };
  class Flips;

  bool IsExact(const BySide<Units>& units) const;
  std::shared_ptr<const BySide<Padded<float>>> WeightsAmong(const BySide<Units>& units) const;
  std::optional<Unknown> UnknownOf(const Context& context, size_t row,
                                   std::span<const double> fields, Rng rng) const;
  // The row's share of the cap, if a sweep of a chain brings so much other work.
  double SweepsFor(const Unknown& unknown, double nanoseconds = 0) const;

  const BoltzmannMachine& machine_;
  const Network& network_;
  const Observations& data_;
  double rows_;
  InferOptions options_;
  bool applies_ = false;
  bool exact_if_complete_ = false;
  BySide<Units> hidden_;
  std::vector<uint32_t> places_;  // Of the odd layers' units, in their side.
  std::shared_ptr<const BySide<Padded<float>>> among_hidden_;
  // The weights of each variable to the lowest layer, their exponentials and their opposites'.
  Padded<float> lowest_;
  Padded<double> up_;
  Padded<double> down_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_DEEP_ROWS_H_
