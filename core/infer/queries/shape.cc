#include "core/infer/queries/shape.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/kernels/cooccurrence.h"
#include "core/model/machine.h"

namespace boltzlab {
namespace {

BitMatrix ByColumns(const BitMatrix& rows) {
  BitMatrix columns(rows.columns(), rows.rows());
  TransposeBits(rows.view(), columns.mutable_view().data, columns.view().words());
  return columns;
}

// Of the rows in each state of a triplet.
struct TripletTable {
  std::array<double, 8> weights{};
  std::array<double, 8> squares{};
};

// With its error by the delta method. Half a row in each state keeps rare ones from looking sure.
std::optional<Quantity> CorrelationOf(const TripletTable& table) {
  const double total = std::accumulate(table.weights.begin(), table.weights.end(), 0.0);
  if (total == 0) return std::nullopt;
  const auto mean_of = [&](const auto& value) {
    double sum = 0;
    for (size_t s = 0; s < 8; ++s) sum += table.weights[s] * value(s);
    return sum / total;
  };
  std::array<double, 3> means{};
  const auto offset = [&](size_t s, size_t k) {
    return static_cast<double>(s >> k & 1) - means[k];
  };
  for (size_t k = 0; k < 3; ++k) means[k] = mean_of([&](size_t s) { return offset(s, k); });
  std::array<double, 3> others{};  // The covariance of the other two.
  for (size_t k = 0; k < 3; ++k) {
    others[k] = mean_of([&](size_t s) { return offset(s, (k + 1) % 3) * offset(s, (k + 2) % 3); });
  }
  const auto product = [&](size_t s) { return offset(s, 0) * offset(s, 1) * offset(s, 2); };
  const double correlation = mean_of(product);
  const double typical = std::accumulate(table.squares.begin(), table.squares.end(), 0.0) / total;
  double variance = 0;
  for (size_t s = 0; s < 8; ++s) {
    double influence = product(s) - correlation;
    for (size_t k = 0; k < 3; ++k) influence -= offset(s, k) * others[k];
    variance += (table.squares[s] + Square(typical) / 2) * Square(influence);
  }
  return Quantity{correlation, std::sqrt(variance) / total};
}

}  // namespace

std::vector<Quantity> RowSumShares(const Observations& rows) {
  const std::vector<double> shares = RowShares(rows);
  const double effective = EffectiveRows(rows);
  std::vector<Quantity> sums(rows.columns() + 1);
  std::vector<double> squares(sums.size());
  for (size_t r = 0; r < rows.rows(); ++r) {
    sums[rows.values.RowSum(r)].value += shares[r];
    squares[rows.values.RowSum(r)] += Square(shares[r]);
  }
  for (size_t k = 0; k < sums.size(); ++k) {
    const double share = sums[k].value;
    const double variance =
        squares[k] * Square(1 - share) + std::max(1 / effective - squares[k], 0.0) * Square(share);
    sums[k].error = std::max(std::sqrt(variance), 1 / (effective + 1));
  }
  return sums;
}

std::vector<Triplet> ChooseTriplets(size_t variables, Rng rng) {
  constexpr size_t kMost = 5000;
  std::set<Triplet> chosen;
  if (variables * (variables - 1) * (variables - 2) / 6 <= kMost) {
    for (uint32_t c = 0; c < variables; ++c) {
      for (const auto [a, b] : AllEdges(c)) chosen.insert({a, b, c});
    }
    return {chosen.begin(), chosen.end()};
  }
  while (chosen.size() < kMost) {
    Triplet triplet;
    for (uint32_t& variable : triplet) variable = rng.Below(variables);
    std::ranges::sort(triplet);
    if (triplet[0] < triplet[1] && triplet[1] < triplet[2]) chosen.insert(triplet);
  }
  return {chosen.begin(), chosen.end()};
}

std::vector<std::optional<Quantity>> TripletCorrelations(const Context& context,
                                                         const Observations& rows,
                                                         std::span<const Triplet> triplets) {
  if (triplets.empty()) return {};
  const BitMatrix ones = ByColumns(rows.values);
  const BitMatrix missing = rows.complete() ? BitMatrix() : ByColumns(rows.missing);
  const std::vector<double> shares = rows.weighted() ? RowShares(rows) : std::vector<double>();
  std::vector<std::optional<Quantity>> correlations(triplets.size());
  Stage stage(context, "counting triplets", static_cast<double>(triplets.size()));
  context.ForEach(triplets.size(), [&](size_t t) {
    TripletTable table;
    for (size_t w = 0; w < ones.view().words(); ++w) {
      std::array<uint64_t, 8> in_state{};
      in_state[0] = ~uint64_t{0} >> (64 - std::min<size_t>(64, rows.rows() - 64 * w));
      for (const uint32_t c : triplets[t]) {
        if (!rows.complete()) in_state[0] &= ~missing.view().row(c)[w];
      }
      for (size_t k = 0, bit = 1; k < 3; ++k, bit *= 2) {
        const uint64_t on = ones.view().row(triplets[t][k])[w];
        for (size_t s = 0; s < bit; ++s) {
          in_state[bit + s] = in_state[s] & on;
          in_state[s] &= ~on;
        }
      }
      for (size_t s = 0; s < 8; ++s) {
        if (!rows.weighted()) {
          table.squares[s] = table.weights[s] += std::popcount(in_state[s]);
          continue;
        }
        ForEachOne({&in_state[s], 1}, [&](size_t r) {
          table.weights[s] += shares[64 * w + r];
          table.squares[s] += Square(shares[64 * w + r]);
        });
      }
    }
    correlations[t] = CorrelationOf(table);
    stage.Advance();
  });
  return correlations;
}

}  // namespace boltzlab
