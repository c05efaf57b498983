// Table I of Zhao et al.: the share of the Fisher information distance between a sparse
// distribution and a sample from it that the first- and second-order coordinates keep.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_FID_FID_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_FID_FID_H_

#include <cstddef>
#include <vector>

#include "core/base/random.h"
#include "experiments/studies/study.h"

namespace boltzlab::fid {

Study MakeStudy();

struct SparseTarget {
  std::vector<double> p;
  std::vector<size_t> significant;  // The states that are not of the scale of epsilon.
};

// floor(2^(n/2)) random states get Jeffreys weights and the others epsilon (section III-A).
SparseTarget DrawSparseTarget(size_t variables, double epsilon, Rng& rng);

std::vector<Claim> Claims(const Results& results);
std::vector<Block> Headline(const Results& results);
Section ReportSection(const Results& results);

}  // namespace boltzlab::fid

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_FID_FID_H_
