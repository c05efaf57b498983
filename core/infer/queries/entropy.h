// The entropy of the source of some rows. The entropy of their own frequencies is too low, by an
// amount that the rows cannot show once many of them are the only ones of their kind.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_ENTROPY_H_
#define BOLTZLAB_CORE_INFER_QUERIES_ENTROPY_H_

#include <span>
#include <vector>

#include "core/data/data_table.h"
#include "core/infer/quantity.h"

namespace boltzlab {

// Of independent variables with these means.
double IndependentEntropy(std::span<const double> means);

// The same, from the means of rows that are worth `effective` independent ones.
struct IndependentColumns {
  IndependentColumns(const BitMatrix& rows, std::span<const double> means, double effective);

  double entropy = 0;             // With its bias taken out.
  double least_error = 0;         // Of second order: it remains where all means are a half.
  std::vector<double> surprises;  // Each row's -ln p, less a constant. They give the rest of it.
};

struct RowInformation {
  Information information;
  double unseen = 0;  // The chance that one more row is of a new kind, on the high side.
  double doubt = 0;   // In nats: how low the estimate could be for the states that are seldom seen.

  // If false, no error covers the bias, and `information` must not be used.
  bool reliable() const;
};

// By Grassberger's (2003) estimator, which is low only for states that are expected in less than
// about one row. `log_p` is a model's ln p of each of the rows, which are complete; it serves only
// to say how rare those states are. Half of `doubt` is added to the entropy, and half to its error.
RowInformation InformationOf(const Observations& rows, std::span<const double> log_p);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_ENTROPY_H_
