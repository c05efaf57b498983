// Fig. 6 of Zhao et al.: VBMs of growing size on 100 terms of 20 Newsgroups, judged by the Hamming
// distance from real posts to the model's samples, and by test log-likelihood.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_NEWSGROUPS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_NEWSGROUPS_H_

#include <vector>

#include "experiments/studies/study.h"

namespace boltzlab::newsgroups {

Study MakeStudy();

std::vector<Claim> Claims(const Results& results);
std::vector<Block> Headline(const Results& results);
Section ReportSection(const Results& results);

}  // namespace boltzlab::newsgroups

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_NEWSGROUPS_H_
