// The tasks of one split of the corpus:
//
//   SplitPosts -> RankEdges -> Fit -> Evaluate (both once for each model) -> Tabulate
//              -> Baselines
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_TASKS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_TASKS_H_

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "core/learn/trainer.h"
#include "core/select/confidence.h"
#include "experiments/harness/graph.h"
#include "experiments/harness/table.h"

namespace boltzlab::newsgroups {

TableSchema ModelsSchema();
TableSchema BaselinesSchema();

struct SplitOptions {
  std::string corpus;
  size_t replicate = 0;
  size_t most_rows = 0;
  double test_share = 0;
  bool all_training_rows = false;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(corpus, replicate, most_rows, test_share, all_training_rows);
  }
};

struct Posts {
  SplitOptions options;
  BitMatrix training;
  BitMatrix test;

  // The training rows whose Hamming score is reported.
  size_t scored() const {
    return options.all_training_rows ? training.rows() : std::min(training.rows(), test.rows());
  }

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(options, training, test);
  }
};

struct Orders {
  Ranking cif;
  std::vector<Edge> random;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(cif, random);
  }
};

struct Selection {
  std::string order;  // "cif", "rand" or "htest".
  double level = 0;   // The ratio, or for "htest" alpha.

  size_t Count(const Ranking& cif) const {
    return order == "htest" ? cif.CountSignificant(level) : cif.CountForShare(level);
  }

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(order, level);
  }
};

struct Training {
  Selection selection;
  TrainingOptions cd;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(selection, cd.epochs, cd.batch, cd.rate, cd.sweeps, cd.chains);
  }
};

struct Sampling {
  size_t most_sweeps = 0;
  size_t short_sweeps = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(most_sweeps, short_sweeps);
  }
};

struct SampleScore {
  double hamming_train = 0;
  double hamming_test = 0;
  double crowded_share = 0;
  bool converged = false;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(hamming_train, hamming_test, crowded_share, converged);
  }
};

struct Evaluation {
  SampleScore stationary;
  SampleScore short_chains;
  double loglik_test = 0;
  double loglik_se = 0;
  double loglik_train = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(stationary, short_chains, loglik_test, loglik_se, loglik_train);
  }
};

Posts SplitPosts(TaskContext context, const SplitOptions& options, const BitMatrix& corpus);
Orders RankEdges(TaskContext context, const size_t& terms, const Posts& posts);
BoltzmannMachine Fit(TaskContext context, const Training& training, const Posts& posts,
                     const Orders& orders);
Evaluation Evaluate(TaskContext context, const Sampling& sampling, const Posts& posts,
                    const BoltzmannMachine& machine);
Table Tabulate(TaskContext context, const std::vector<Selection>& selections, const Posts& posts,
               const Orders& orders, const std::vector<Evaluation>& evaluations);
Table Baselines(TaskContext context, const SplitOptions& options, const Posts& posts);

}  // namespace boltzlab::newsgroups

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_TASKS_H_
