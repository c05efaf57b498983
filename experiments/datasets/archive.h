// From the 20 Newsgroups archive (Ken Lang; split by date by Jason Rennie) to a binary matrix.
#ifndef BOLTZLAB_EXPERIMENTS_DATASETS_ARCHIVE_H_
#define BOLTZLAB_EXPERIMENTS_DATASETS_ARCHIVE_H_

#include <string>
#include <string_view>
#include <vector>

#include "core/data/bit_matrix.h"

namespace boltzlab {

inline constexpr size_t kNewsgroupPosts = 18'846;

// The 100 terms that are in the most posts, the commonest first, leaving out single letters, words
// with an apostrophe and scikit-learn's English stop words.
std::vector<std::string> NewsgroupTerms();

// The matches of [a-z]+('[a-z]+)* in the post after its first blank line, in lower case.
std::vector<std::string> BodyTokens(std::string_view post);

// A row for each post and a column for each term. Rows are sorted: training before test, then by
// group, then by the post's number. `source` names the archive in errors.
BitMatrix MatrixFromArchive(std::string_view tar_gz, std::string_view source);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_DATASETS_ARCHIVE_H_
