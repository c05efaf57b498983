#include "experiments/claims/evidence.h"

#include <fmt/format.h>

#include <boost/math/distributions/binomial.hpp>

namespace boltzlab {
namespace {

Outcome Decide(bool holds, bool fails) {
  return fails ? Outcome::kFails : holds ? Outcome::kHolds : Outcome::kUnclear;
}

}  // namespace

Rule Below(double limit) {
  return {[=](const Interval& x) { return Decide(x.high < limit, x.low >= limit); },
          fmt::format("below {:.3g}", limit)};
}

Rule Above(double limit) {
  return {[=](const Interval& x) { return Decide(x.low > limit, x.high <= limit); },
          fmt::format("above {:.3g}", limit)};
}

Rule AtMost(double limit) {
  return {[=](const Interval& x) { return Decide(x.high <= limit, x.low > limit); },
          fmt::format("at most {:.3g}", limit)};
}

Rule AtLeast(double limit) {
  return {[=](const Interval& x) { return Decide(x.low >= limit, x.high < limit); },
          fmt::format("at least {:.3g}", limit)};
}

Rule Within(double centre, double margin) {
  return {[low = centre - margin, high = centre + margin](const Interval& x) {
            return Decide(x.low >= low && x.high <= high, x.high < low || x.low > high);
          },
          fmt::format("within {:.2g} of {:.4g}", margin, centre)};
}

Interval IntervalOf(const Measured& measured, double tail) {
  if (const auto* moments = std::get_if<Moments>(&measured)) return MeanInterval(*moments, tail);
  if (const auto* share = std::get_if<Share>(&measured)) {
    const auto count = static_cast<double>(share->count);
    const auto total = static_cast<double>(share->total);
    // In doubles, for the same reason as in StudentCritical.
    using Binomial = boost::math::binomial_distribution<
        double, boost::math::policies::policy<boost::math::policies::promote_double<false>>>;
    return {count / total, Binomial::find_lower_bound_on_p(total, count, tail / 2),
            Binomial::find_upper_bound_on_p(total, count, tail / 2)};
  }
  return Exactly(std::get<double>(measured));
}

std::string Format(const Interval& interval) {
  if (interval.low == interval.high) return fmt::format("{:.4g}", interval.value);
  return fmt::format("{:.3g} [{:.3g}, {:.3g}]", interval.value, interval.low, interval.high);
}

}  // namespace boltzlab
