// Fig. 6 of Zhao et al.: VBMs of growing size on 100 terms of 20 Newsgroups, judged by the Hamming
// distance from real posts to the model's samples, and by test log-likelihood.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_NEWSGROUPS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_NEWSGROUPS_H_

#include <string>
#include <vector>

#include "experiments/studies/study.h"

namespace boltzlab::newsgroups {

Study MakeStudy();

// Of a split of so many rows.
size_t TestRows(const Settings& settings, size_t rows);

// The rows of each corpus, learner and number of training rows, in the order of the table.
std::vector<Table> Arms(const Table& rows);
// As it stands in a sentence.
std::string LearnerOf(const Table& arm, const Settings& settings);
// Why an arm's fits did not do their job, by its stationary samples; empty if they did.
std::string ObjectionTo(const Table& rows, const Results& results);

std::vector<Claim> Claims(const Results& results);
std::vector<Block> Headline(const Results& results);
Section ReportSection(const Results& results);

}  // namespace boltzlab::newsgroups

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_NEWSGROUPS_NEWSGROUPS_H_
