// From tidy tables to intervals and series: what the studies' claims and figures share.
#ifndef BOLTZLAB_EXPERIMENTS_CLAIMS_ANALYSIS_H_
#define BOLTZLAB_EXPERIMENTS_CLAIMS_ANALYSIS_H_

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/statistics.h"
#include "experiments/harness/table.h"
#include "report/figure.h"

namespace boltzlab {

// A setting is admissible only if at least this share of its fits converged.
inline constexpr double kLeastConverged = 0.8;

// One number for each replicate, in the order of the replicates.
using Draws = std::vector<double>;

// The mean of `column` over the rows of each replicate.
Draws ByReplicate(const Table& rows, std::string_view column);

// Replicate by replicate, so that what the two sides share cancels.
Draws Minus(Draws a, const Draws& b);
Draws Scaled(Draws draws, double factor);

// Of ByReplicate.
Interval MeanOf(const Table& rows, std::string_view column);

// `column` in the rows whose `key` is `a`, less that in the rows whose `key` is `b`.
Draws Contrast(const Table& rows, std::string_view column, std::string_view key, const Cell& a,
               const Cell& b);

// Of a mean that a table gives with its standard error and number of draws.
Moments FromError(double mean, double se, double count);

// The values of a numeric column, in rising order.
std::vector<double> Levels(const Table& rows, std::string_view column);

// One point for each level of `x`, from the rows at that level.
std::vector<Point> Along(const Table& rows, std::string_view x,
                         const std::function<Interval(const Table& level)>& y);
std::vector<Point> MeansAlong(const Table& rows, std::string_view x, std::string_view column);

// A dashed line at height `y`, from the first of `xs` to the last.
Series ReferenceLine(std::string label, Ink ink, const std::vector<double>& xs, double y);

// Without the rows at ratios 0 and 1, where every order of edges gives the same model.
Table InnerRatios(const Table& rows);

// How a method is named and drawn in every figure.
struct MethodStyle {
  std::string_view key;  // As in the tables.
  std::string_view label;
  Ink ink;

  Series Draw(std::vector<Point> points, Mark mark = Mark::kBand) const;
};

inline constexpr MethodStyle kFull{"full", "all edges", kBlack};
inline constexpr MethodStyle kNone{"none", "no edges", kGrey};
inline constexpr MethodStyle kRandCv{"rand-cv", "Rand-CV", kOrange};
inline constexpr MethodStyle kCifCv{"cif-cv", "CIF-CV", kBlue};
inline constexpr MethodStyle kCifHtest{"cif-htest", "CIF-Htest", kGreen};
inline constexpr MethodStyle kCifOrder{"cif", "CIF", kBlue};
inline constexpr MethodStyle kRandOrder{"rand", "Rand", kOrange};

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_CLAIMS_ANALYSIS_H_
