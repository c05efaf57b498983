#include "core/workflow/impute.h"

#include <fmt/format.h>

#include <utility>

#include "core/base/check.h"
#include "core/infer/queries/samples.h"
#include "core/io/read.h"
#include "core/io/value.h"
#include "core/kernels/memory.h"
#include "core/workflow/unconverged.h"

namespace boltzlab {

ImputeResult ImputeRows(const Context& context, const BoltzmannMachine& machine,
                        const Observations& rows, size_t draws, const InferenceOptions& options) {
  const InferOptions infer = CheckedInferOptions(options);
  const size_t most = Limits().rows / std::max<size_t>(rows.rows(), 1);
  if (draws == 0 || draws > most) {
    throw InputError(Diagnostic{.code = "bad-option",
                                .option = "draws",
                                .message = fmt::format("is {}, and must be from 1 to {} for {}",
                                                       draws, most, Count(rows.rows(), "row"))});
  }
  constexpr size_t kCopies = 3;  // The tables as they grow, and the draws for equal rows.
  RequireMemory(static_cast<double>(kCopies * draws * rows.rows() * rows.values.view().words() *
                                    sizeof(uint64_t)),
                fmt::format("imputing {} {}", Count(rows.rows(), "row"), Count(draws, "time")),
                {{"draws", "", "for fewer"}});
  Imputations drawn = DrawImputations(context, machine, rows, draws, infer, Rng(options.seed));
  ImputeResult result{std::move(drawn.tables), drawn.exact(), drawn.converged()};
  if (!result.converged) {
    result.diagnostics = {
        UnconvergedRows(drawn.unconverged_rows, "the modes may have the wrong shares")};
  } else if (!result.exact) {
    result.diagnostics = {
        Note("annealed", fmt::format("too much is unknown in {} for exact draws; those come from "
                                     "annealing, which converged",
                                     Count(drawn.estimated_rows, "row")))};
  }
  return result;
}

}  // namespace boltzlab
