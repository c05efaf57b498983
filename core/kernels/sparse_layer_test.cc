#include "core/kernels/sparse_layer.h"

#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

// Edge i joins unit i to the one seven further on, in a ring.
SparseLinks RingLinks(uint32_t units) {
  SparseLinks links(units);
  for (uint32_t i = 0; i < units; ++i) {
    links[i].push_back({(i + 7) % units, i});
    links[(i + 7) % units].push_back({i, i});
  }
  return links;
}

TEST(SparseLayerTest, ASweepMatchesItsReference) {
  for (const size_t rows : {1, 64, 100}) {
    const auto swept = [&](const Kernels& kernels) {
      TestBits states(rows, 70, 0.4, Rng(1));
      SweepSparse(kernels, RingLinks(70), RandomNormals<float>(70, 2, Rng(2)),
                  RandomMatrix(rows, 70, 1, Rng(3)), Rng(4), states.mutable_view());
      return states;
    };
    CompareWithReference(swept, [](const TestBits& states, const TestBits& reference) {
      EXPECT_EQ(CountDifferingRows(states, reference), 0);
    });
  }
}

TEST(SparseLayerTest, EdgeCountsAreThoseOfTheRows) {
  const TestBits data(20, 100, 0.5, Rng(1));
  const TestBits model(20, 100, 0.3, Rng(2));
  std::vector<float> expected(20, 1);
  for (size_t cell = 0; cell < 2000; ++cell) {
    const size_t i = cell % 20;
    const auto both = [&](const TestBits& on) {
      return on.view().Get(i, cell / 20) && on.view().Get((i + 7) % 20, cell / 20) ? 0.5F : 0.0F;
    };
    expected[i] += both(data) - both(model);
  }
  OnEveryTarget([&](const Kernels& kernels) {
    std::vector<float> counts(20, 1);
    AddEdgeCounts(kernels, RingLinks(20), data.view(), model.view(), 0.5F, counts);
    EXPECT_EQ(counts, expected);
  });
}

}  // namespace
}  // namespace boltzlab
