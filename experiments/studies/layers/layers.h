// CIF layer by layer in a deep Boltzmann machine, which Zhao et al. propose in section VI and never
// run. Small machines are scored exactly against their targets, and larger ones on MNIST.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_LAYERS_LAYERS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_LAYERS_LAYERS_H_

#include <string>
#include <string_view>
#include <vector>

#include "experiments/studies/study.h"

namespace boltzlab::layers {

inline constexpr std::string_view kMnist = "mnist";

Study MakeStudy();

// The rows of the table "layers" under one setting of data, layers, rows and learner.
struct SettingRows {
  Table rows;
  std::vector<Choice> choices;
  bool mnist = false;
};

std::vector<SettingRows> SettingsIn(const Results& results);

// The test log-likelihood of one arm less that of another, replicate by replicate.
std::vector<double> Gains(const Table& rows, std::string_view arm, const Cell& share,
                          std::string_view other, const Cell& other_share);

std::vector<Claim> Claims(const Results& results);
std::vector<Block> Headline(const Results& results);
Section ReportSection(const Results& results);

}  // namespace boltzlab::layers

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_LAYERS_LAYERS_H_
