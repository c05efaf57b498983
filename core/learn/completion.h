// Rows made into states of all of a machine's units, by drawing what is unknown from its
// conditional distribution.
#ifndef BOLTZLAB_CORE_LEARN_COMPLETION_H_
#define BOLTZLAB_CORE_LEARN_COMPLETION_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

// Each row, followed by a draw of the hidden units. If edges join those, it is the end of a short
// Gibbs chain.
BitMatrix WithHiddenStates(const Context& context, const BoltzmannMachine& machine,
                           const BitMatrix& rows, Rng rng);

// The largest share of any column that is missing.
double MostMissing(const Observations& data);
// The same, or the share of one end of an edge in the rows that have one value of the other end, if
// that is more and is no chance. A question that one answer makes most people skip may lack few
// cells, and yet nearly all of those that tell its edge.
double MostMissing(const Kernels& kernels, const Observations& data, std::span<const Edge> edges);
// Below that share, a row's known cells say nearly all about the others, and a step of EM does
// most of what is left.
inline constexpr double kFewMissing = 0.2;

// Rows whose missing cells are drawn again and again, as a Markov chain. Gibbs sweeps cannot take a
// large group of them from one mode to another, so each draw starts from the cells of another row
// that is like it in the known ones: a hot deck. Where Impute is exact, that start has no effect.
class Completion {
 public:
  // `data` must outlive this.
  explicit Completion(const Observations& data);

  void Redraw(const Context& context, const BoltzmannMachine& machine, Rng rng);
  // With the missing cells as last drawn.
  const BitMatrix& rows() const { return data_.complete() ? data_.values : filled_; }

 private:
  void BorrowFromDonors(const Context& context, Rng rng);

  const Observations& data_;
  BitMatrix filled_;
  bool started_ = false;
};

// The data's side of the likelihood's gradient: the mean of what each parameter multiplies, given
// the known cells.
class DataMoments {
 public:
  // `data` must outlive this.
  explicit DataMoments(const Observations& data)
      : data_(data), most_missing_(MostMissing(data)), completion_(data) {}

  // Exact if nothing is unknown. Otherwise about as precise as a sample of `states` would be.
  std::vector<double> Estimate(const Context& context, const BoltzmannMachine& machine,
                               size_t states, Rng rng);
  const BitMatrix& rows() const { return completion_.rows(); }

 private:
  const Observations& data_;
  double most_missing_;
  Completion completion_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_COMPLETION_H_
