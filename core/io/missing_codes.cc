#include "core/io/missing_codes.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>

namespace boltzlab {

bool IsUsualCode(double number) {
  constexpr std::array kCodes = {7,    8,    9,    66,   77,   88,    97,    98,
                                 99,   666,  777,  888,  997,  998,   999,   6666,
                                 7777, 8888, 9997, 9998, 9999, 99999, 999999};
  if (number != std::floor(number)) return false;
  return (number < 0 && number > -10) ||
         std::ranges::binary_search(kCodes, std::abs(number), std::less());
}

void MissingCodes::Add(double number) {
  if (IsUsualCode(number)) {
    ++codes_[number];
  } else {
    low_ = std::min(low_, number);
    high_ = std::max(high_, number);
  }
}

std::vector<double> MissingCodes::Suspects() const {
  if (low_ > high_) return {};
  double low = low_;
  double high = high_;
  // A scale reaches to the next digit, and a count or a measure to twice its size.
  const auto reaches = [&](double code) {
    const double size = std::max(high, -low);
    if (std::abs(code) > 9 || (code < 0 && low_ < 0)) return std::abs(code) <= 2 * size;
    return code >= low - 1 && code <= high + 1;
  };
  std::set<double> codes;
  for (const auto& [code, times] : codes_) codes.insert(code);
  auto last = codes.lower_bound(low_);
  auto first = last;
  while (last != codes.end() && (*last <= high || reaches(*last))) high = std::max(high, *last++);
  // -1 beside a lone 1 is a spin, and small codes below a range of large numbers belong to it.
  const auto belongs = [&](double code) {
    return code > 0 || reaches(code) || (code == -1 && high == 1);
  };
  while (first != codes.begin() && belongs(*std::prev(first))) low = *--first;
  // A scale that goes below 0 goes about as far as above it, which -1 beside 0 to 3 does not.
  if (low < 0 && low_ >= 0 && high >= -2 * low) first = codes.lower_bound(0);
  std::vector<double> suspects(codes.begin(), first);
  suspects.insert(suspects.end(), last, codes.end());
  return suspects;
}

double MissingCodes::Highest() const {
  const std::vector<double> suspects = Suspects();
  double high = high_;
  for (const auto& [code, times] : codes_) {
    if (std::ranges::count(suspects, code) == 0) high = std::max(high, code);
  }
  return high;
}

}  // namespace boltzlab
