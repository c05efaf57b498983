// The tasks of one split of the corpus: SplitPosts, and then Baselines and a FitAndScore for each
// model.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_TASKS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_TASKS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "core/data/bit_matrix.h"
#include "core/data/edge.h"
#include "experiments/harness/graph.h"
#include "experiments/harness/table.h"

namespace boltzlab::newsgroups {

TableSchema ModelsSchema();
TableSchema BaselinesSchema();

struct SplitOptions {
  std::string corpus;
  size_t replicate = 0;
  size_t rows = 0;
  size_t test_rows = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(corpus, replicate, rows, test_rows);
  }
};

struct Posts {
  BitMatrix training;
  BitMatrix test;
  std::vector<Edge> random_order;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(training, test, random_order);
  }
};

struct Model {
  SplitOptions split;
  size_t samples = 0;   // It is fitted to so many of the training rows.
  std::string learner;  // "cd", "pcd", or "ml" for a converged fit.
  std::string order;    // "cif", "rand" or "htest".
  double level = 0;     // The ratio, or for "htest" alpha.
  // Of CD.
  size_t epochs = 0;
  size_t batch = 0;
  double rate = 0;
  size_t sweeps = 0;
  // Of the scores.
  size_t annealing_sweeps = 0;
  size_t short_sweeps = 0;
  size_t sample_sets = 0;
  bool all_training_rows = false;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(split, samples, learner, order, level, epochs, batch, rate, sweeps, annealing_sweeps,
            short_sweeps, sample_sets, all_training_rows);
  }
};

Posts SplitPosts(TaskContext context, const SplitOptions& options, const BitMatrix& corpus);
// A row for each sampler. With no edges and with all of them the two orders give one model, and it
// has the rows of both.
Table FitAndScore(TaskContext context, const Model& model, const Posts& posts);
Table Baselines(TaskContext context, const SplitOptions& options, const Posts& posts);

}  // namespace boltzlab::newsgroups

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_TASKS_H_
