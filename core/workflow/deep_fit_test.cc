// Fits of deep machines.
#include "core/base/testing.h"
#include "core/infer/testing.h"
#include "core/workflow/fit.h"
#include "core/workflow/fit_options.h"

namespace boltzlab {
namespace {

FitOptions WithLayers(std::vector<uint64_t> layers, FitOptions options = {}) {
  options.layers = std::move(layers);
  return options;
}

TEST(DeepFit, ASmallMachineIsFittedExactlyAroundConstantColumnsAndMissingCells) {
  BitMatrix rows = ChainRows(300, 5, 3, Rng(1));
  for (size_t r = 0; r < rows.rows(); ++r) rows.Set(r, 0, false);
  const DataTable data{{{"a"}, {"b"}, {"c"}, {"d"}, {"e"}}, WithHoles(rows, 0.05, Rng(2))};
  const FitResult fit = Fit(Kernels::Best(), data, WithLayers({3, 2}, {.batch = 8}));
  EXPECT_THAT(fit.model.machine.layers(), testing::ElementsAre(3, 2));
  EXPECT_EQ(fit.model.machine.edges().size(), 4 * 3 + 3 * 2);
  EXPECT_TRUE(fit.converged);
  EXPECT_THAT(fit.diagnostics,
              testing::IsSupersetOf({Says("12 of 15 edges up to 3 hidden units, then 6 of 6"),
                                     Says("exact likelihood")}));
  // Three links, each worth 0.22 nats where both cells are known.
  EXPECT_GT(PlainLogLikelihood(fit.model.machine, data.cells), -0.95 * 4 * std::log(2) + 0.45);
}

TEST(DeepFit, HiddenUnitsThatAddNothingGetAWarning) {
  const DataTable data{{{"a"}, {"b"}, {"c"}, {"d"}, {"e"}}, {ChainRows(300, 5, 3, Rng(1))}};
  const auto idle = testing::Contains(Says("the hidden units add nothing"));
  for (const FitOptions& options : {WithLayers({3, 2}, {.l2 = 10}), {.hidden = 3, .l2 = 10}})
    EXPECT_THAT(Fit(Kernels::Best(), data, options).diagnostics, idle);
  EXPECT_THAT(Fit(Kernels::Best(), data, WithLayers({3, 2})).diagnostics, testing::Not(idle));
}

TEST(DeepFit, SoDoesAnUpperLayerThatAddsNothing) {
  // One hidden unit explains all that two columns share.
  const DataTable data{{{"a"}, {"b"}}, {ChainRows(300, 2, 3, Rng(1))}};
  EXPECT_THAT(Fit(Kernels::Best(), data, WithLayers({1, 1})).diagnostics,
              testing::Contains(Says("the hidden units from layer 2 up add nothing")));
}

TEST(DeepFit, TheTestKeepsTheEdgesOfColumnsThatDependOnOthers) {
  // Six columns in a chain, and six of noise.
  Rng rng(1);
  BitMatrix rows = BitMatrix::Random(3000, 12, 0.5, rng);
  const BitMatrix chain = ChainRows(3000, 6, 6, Rng(2));
  for (size_t r = 0; r < rows.rows(); ++r) {
    for (size_t c = 0; c < 6; ++c) rows.Set(r, c, chain.Get(r, c));
  }
  const FitOptions options{.select = "cif-htest", .alpha = 1e-6, .epochs = 40};
  const Learned fit = FitMachine(Kernels::Best(), {rows}, WithLayers({2, 1}, options), Rng(0));
  std::vector<bool> joined(fit.machine.units());
  for (const Edge edge : fit.machine.edges()) joined[edge.a] = true;
  for (size_t c = 0; c < 12; ++c) EXPECT_EQ(joined[c], c < 6) << c;
  EXPECT_EQ(fit.learner->name, "cpcd");
}

TEST(DeepFit, ABriefFitIsUncheckedAndHasNotFailed) {
  DataTable data{.cells = {ChainRows(300, 40, 2, Rng(1))}};
  for (size_t c = 0; c < 40; ++c) data.variables.push_back({std::to_string(c)});
  const FitResult fit = Fit(Kernels::Best(), data, WithLayers({30, 30}, {.epochs = 5}));
  EXPECT_FALSE(fit.converged);
  EXPECT_EQ(VerdictOf(fit.model), "unchecked");
  EXPECT_THAT(fit.diagnostics, testing::Contains(Says("unchecked: ")));
  EXPECT_THAT(fit.diagnostics, testing::Not(testing::Contains(Says("converged"))));
}

TEST(DeepFit, RefusesWhatDoesNotGoWithLayers) {
  for (const auto& [options, message] : std::vector<std::pair<FitOptions, std::string>>{
           {WithLayers({2, 2}, {.hidden = 1}), "does not go with layers"},
           {WithLayers({2, 2}, {.learner = "pl"}), "pl "},
           {WithLayers({9000, 9000}), "18000 units in all"}}) {
    EXPECT_THAT(ErrorOf([&, &given = options] { Validate(given); }), testing::HasSubstr(message));
  }
  const Observations data{ChainRows(20, 40, 1, Rng(1))};
  EXPECT_THAT(ErrorOf([&] {
                FitMachine(Kernels::Best(), data, WithLayers({40, 40}, {.learner = "ml"}), Rng(0));
              }),
              testing::HasSubstr("too dense for elimination"));
}

}  // namespace
}  // namespace boltzlab
