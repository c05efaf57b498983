#include "report/figure.h"

#include <array>

namespace boltzlab {

Ink NthInk(size_t index) {
  constexpr std::array kInks = {kBlue, kOrange, kGreen, kVermilion, kPurple, kSky, kBlack, kGrey};
  return kInks[index % kInks.size()];
}

Ink NthNeutralInk(size_t index) { return NthInk(index + 3); }

}  // namespace boltzlab
