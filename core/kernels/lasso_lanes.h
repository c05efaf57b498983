// Proximal Newton steps for many L1 logistic regressions on one small table, a regression in each
// lane. On a table of a few hundred rows, one regression alone is too little work for vectors.
//
// These kernels have no reference kernels of their own: learn/lasso.h solves the same problem one
// regression at a time, and the tests hold the two together.
#ifndef BOLTZLAB_CORE_KERNELS_LASSO_LANES_H_
#define BOLTZLAB_CORE_KERNELS_LASSO_LANES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

// The distinct rows of a narrow table. Term 0 is the intercept, and term c + 1 is column c.
struct PatternTable {
  static constexpr size_t kMostTerms = 40;
  static constexpr size_t kChunkRows = 32;

  explicit PatternTable(BitRows rows);

  size_t terms;
  std::vector<uint64_t> patterns;  // A bit for each term. Empty ones fill up the last four.
  std::vector<float> shares;       // Of the rows, for each pattern.
  std::vector<uint32_t> chunks;    // For each chunk and then each term, a bit for each pattern.
};

// Lane l regresses column first + l on the others. Each matrix has a column for each lane.
struct LassoLanes {
  static constexpr size_t kLanes = 16;

  LassoLanes(const PatternTable& table, size_t first_column);

  size_t first;
  std::array<bool, kLanes> live{};  // The results of the other lanes mean nothing.
  Padded<float> weights;            // A row for each term.
  Padded<float> penalties;          // On their sizes. A lane's own column needs a huge one.

  // Of the mean of -ln P(target | inputs), at the weights.
  std::array<double, kLanes> loss{};
  Padded<float> gradient;
  Padded<float> hessian;  // Row i * terms + j, for j up to i.

  // The end of a step towards the minimum of the penalised quadratic model, and the most that the
  // model expects from it.
  Padded<float> proposal;
  alignas(kCacheLine) std::array<float, kLanes> promise{};
};

// Sets the loss, the gradient and the Hessian.
void EvaluateLanes(const Kernels& kernels, const PatternTable& table, LassoLanes& lanes);
// Sets the proposal and the promise from those.
void PlanLanes(const Kernels& kernels, LassoLanes& lanes);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_LASSO_LANES_H_
