// The data and models that benchmarks run on. They are the same in every run.
#ifndef BOLTZLAB_BENCH_INPUTS_H_
#define BOLTZLAB_BENCH_INPUTS_H_

#include <string>

#include "core/data/bit_matrix.h"
#include "core/model/machine.h"

namespace boltzlab {

struct LabelledRows {
  std::string label;
  BitMatrix rows;
};

// 20 Newsgroups, shuffled, from $BOLTZLAB_DATA or the user's cache. It is never downloaded: without
// it, this is ClusteredRows of the same shape, labelled synthetic.
const LabelledRows& BenchCorpus();

// Noisy copies of 20 prototypes, 13% ones: the density of the corpus, and of binarised MNIST.
BitMatrix ClusteredRows(size_t rows, size_t columns);

// Independent cells, half of them ones.
BitMatrix CoinFlips(size_t rows, size_t columns, Rng rng);

// A full VBM if there are no hidden units, and otherwise an RBM. Its fields are of order 1.
BoltzmannMachine DenseMachine(size_t visible, size_t hidden);

}  // namespace boltzlab

#endif  // BOLTZLAB_BENCH_INPUTS_H_
