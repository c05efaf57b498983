// Numbers, names and lists as they stand in the sentences of a page.
#ifndef BOLTZLAB_REPORT_PHRASES_H_
#define BOLTZLAB_REPORT_PHRASES_H_

#include <span>
#include <string>
#include <string_view>

#include "core/base/statistics.h"
#include "core/data/data_table.h"
#include "core/data/edge.h"

namespace boltzlab {

inline constexpr double kTestLevel = 0.05;

// Empty for NaN.
std::string Decimal(double value, int places = 2);
// "0.51 to 1.20".
std::string EndsOf(const Interval& interval);
std::string Percent(double share);
// It is never rounded down to kTestLevel, or to 0.
std::string PValueText(double p);

// "a", "a and b", "a, b and c"; of more than `most`, "a, b and 7 more".
std::string InWords(std::span<const std::string> items, size_t most = 6);
// With a capital at its start, if that is an ASCII letter.
std::string Capitalised(std::string text);

// "a – b".
std::string PairName(std::span<const Variable> variables, Edge pair);
// "expected influence" for "expected_influence".
std::string IndexName(std::string_view index);
inline std::string IndexTitle(std::string_view index) { return Capitalised(IndexName(index)); }

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_PHRASES_H_
