// Permutation tests of whether groups of rows share one network, as plain numbers.
// analyze/compare.h computes them, and a report draws them. Each statistic is the largest of the
// groups' values less the smallest: with two groups, the size of their difference.
#ifndef BOLTZLAB_CORE_MODEL_COMPARISON_H_
#define BOLTZLAB_CORE_MODEL_COMPARISON_H_

#include <cstddef>
#include <string>
#include <vector>

#include "core/data/edge.h"

namespace boltzlab {

struct ComparedGroup {
  std::string label;
  size_t rows = 0;
  double strength = 0;  // The sum of the sizes of its weights.
};

struct OverallTest {
  double statistic = 0;
  double p_value = 1;
  std::vector<double> permuted;  // The statistic in each permutation.
};

// One of a family: the pairs, or the variables under one index. If a group has no value, the
// statistic and the p-values are NaN.
struct FamilyTest {
  std::vector<double> values;  // In each group.
  double statistic = 0;
  double p_value = 1;
  double p_adjusted = 1;  // For the whole family, by Westfall and Young's step-down maximum.
};

struct EdgeTest {
  Edge pair;
  FamilyTest test;
};

struct CentralityTests {
  std::string index;
  std::vector<FamilyTest> tests;  // Of each variable.
};

struct GroupComparison {
  std::vector<ComparedGroup> groups;  // Sorted by label; numbers by their value.
  // The null hypothesis: equal "weights", whatever the biases, or "groups" alike in every way.
  std::string null = "weights";
  bool paired = false;
  // Whether the groups lack cells at different rates, so that the gaps stayed with their groups
  // while the rows moved.
  bool gaps_fixed = false;
  size_t permutations = 0;
  size_t unconverged = 0;  // Of their fits.
  OverallTest structure;   // The largest statistic of any pair.
  OverallTest strength;
  // Of the pairs that are an edge in some group, sorted. Any other has a p-value of 1.
  std::vector<EdgeTest> edges;
  std::vector<CentralityTests> centralities;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_MODEL_COMPARISON_H_
