#include "core/kernels/anneal.h"

#include <cmath>
#include <numeric>

#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

constexpr size_t kAnnealedUnits = 7;

BlockMixture RandomMixture(const std::vector<uint32_t>& units, const std::vector<float>& shares) {
  BlockMixture block{units, shares,
                     RandomNormals<float>(units.size() * shares.size(), 1, Rng(units[0]))};
  for (size_t c = 0; c < shares.size(); ++c) {
    double offset = std::log(shares[c]);
    for (size_t k = 0; k < units.size(); ++k)
      offset -= Softplus(block.logits[k * shares.size() + c]);
    block.offsets.push_back(static_cast<float>(offset));
  }
  return block;
}

struct Walked {
  TestBits chains;
  std::vector<double> work;

  bool operator==(const Walked&) const = default;
};

class AnnealTest : public testing::Test {
 protected:
  AnnealTest() {
    blocks_[0].groups = {{{3, true}, {0, false}, {4, true}}};
    blocks_[2].groups = {{{2, true}, {5, true}}, {{5, false}, {6, true}}};
  }

  Walked Walk(const Kernels& kernels, TestBits chains, bool backward) const {
    std::vector<double> work(chains.rows);
    AnnealChains(kernels, Couplings(weights_, kAnnealedUnits), bias_,
                 {blocks_, betas_, 2, backward}, Rng(backward ? 1 : 2), chains.mutable_view(),
                 work);
    return {chains, work};
  }

  double Weight(size_t state) const {
    double exponent = 0;
    for (size_t a = 0; a < kAnnealedUnits; ++a) {
      if ((state >> a & 1) == 0) continue;
      exponent += bias_[a];
      for (size_t b = 0; b < a; ++b)
        exponent += (state >> b & 1) != 0 ? weights_[a * kAnnealedUnits + b] : 0;
    }
    return std::exp(exponent);
  }

  std::vector<double> weights_ = RandomWeights(kAnnealedUnits, 0, 0.8, Rng(1));
  std::vector<float> bias_ = RandomNormals<float>(kAnnealedUnits, 0.5, Rng(2));
  std::vector<BlockMixture> blocks_ = {RandomMixture({0, 3, 4}, {0.2, 0.5, 0.3}),
                                       RandomMixture({1}, {1}),
                                       RandomMixture({2, 5, 6}, {0.9, 0.1})};
  std::vector<float> betas_ = {0, 0.1, 0.25, 0.4, 0.6, 0.8, 1};
};

TEST_F(AnnealTest, FollowsItsReferenceInBothDirections) {
  for (const bool backward : {false, true}) {
    CompareWithReference(
        [&](const Kernels& kernels) { return Walk(kernels, {300, kAnnealedUnits, 0.5}, backward); },
        [](const Walked& walked, const Walked& reference) {
          size_t differing = 0;
          for (size_t r = 0; r < 300; ++r)
            differing += std::abs(walked.work[r] - reference.work[r]) > 1e-4;
          EXPECT_LE(differing, 1);
          EXPECT_LE(CountDifferingRows(walked.chains, reference.chains), 1);
        });
  }
}

TEST_F(AnnealTest, TheWorkGivesZForwardAndItsInverseBackward) {
  constexpr size_t kChains = 100000;
  std::vector<double> p(1 << kAnnealedUnits);
  for (size_t state = 0; state < p.size(); ++state) p[state] = Weight(state);
  const double z = std::accumulate(p.begin(), p.end(), 0.0);

  const Walked forward = Walk(Kernels::Best(), {kChains, kAnnealedUnits}, false);
  std::vector<double> found(p.size());
  for (size_t r = 0; r < kChains; ++r) {
    found[forward.chains.words[r]] += std::exp(forward.work[r]) / kChains;
  }
  EXPECT_NEAR(std::accumulate(found.begin(), found.end(), 0.0) / z, 1, 0.015);
  for (size_t state = 0; state < p.size(); ++state)
    EXPECT_NEAR(found[state] / z, p[state] / z, 0.006);

  TestBits start(kChains, kAnnealedUnits);
  Rng rng(3);
  std::ranges::copy(DrawIndices(p, kChains, rng), start.words.begin());
  double inverse = 0;
  for (const double work : Walk(Kernels::Best(), start, true).work)
    inverse += std::exp(-work) / kChains;
  EXPECT_NEAR(inverse * z, 1, 0.03);
}

}  // namespace
}  // namespace boltzlab
