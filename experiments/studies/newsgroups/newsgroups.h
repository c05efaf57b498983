// Fig. 6 of Zhao et al.: VBMs of growing size on 100 terms of 20 Newsgroups, judged by the Hamming
// distance from real posts to the model's samples, and by test log-likelihood.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_NEWSGROUPS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_NEWSGROUPS_H_

#include <vector>

#include "experiments/studies/experiment.h"

namespace boltzlab {

Experiment NewsgroupsExperiment();

std::vector<Claim> NewsgroupsClaims(const Results& results);
std::vector<Block> NewsgroupsHeadline(const Results& results);
Section NewsgroupsSection(const Results& results);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_NEWSGROUPS_H_
