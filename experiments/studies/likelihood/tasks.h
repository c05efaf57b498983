// The tasks of one data set. Each keeps to one thread, so that its time is that of one core, and
// only the last sees the test rows.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_LIKELIHOOD_TASKS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_LIKELIHOOD_TASKS_H_

#include <string>

#include "core/data/bit_matrix.h"
#include "core/workflow/tune.h"
#include "experiments/harness/plan.h"

namespace boltzlab::likelihood {

// The best model of each family.
struct Finalists {
  std::vector<TuningTrial> trials;
  std::string chosen;  // The family of the best of all.
  double budget = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(trials, chosen, budget);
  }
};

// As `fit --tune --budget`, with the first draw of its stream as the seed.
Finalists TuneOnRows(TaskContext context, const double& budget, const BitMatrix& rows);

struct FamilyOfSet {
  std::string data;
  std::string family;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(data, family);
  }
};

TableSchema ScoreSchema();

// The row of the family's best finalist, or none if it has no finalist.
Table ScoreFamily(TaskContext context, const FamilyOfSet& which, const Finalists& tuned,
                  const BitMatrix& test);

}  // namespace boltzlab::likelihood

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_LIKELIHOOD_TASKS_H_
