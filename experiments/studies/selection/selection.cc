#include "experiments/studies/selection/selection.h"

namespace boltzlab::selection {

Study MakeStudy() {
  constexpr Origin kOurs = Origin::kOurs;
  std::vector<Setting> settings = {
      {"variables",
       kOurs,
       ListOf(Whole(4, 400)),
       {"12,36,64", "8,22", "12,36,100"},
       "sizes of the known graphs"},
      {"samples",
       kOurs,
       ListOf(Whole(10, 1e6)),
       {"150,600,2400", "300,1200", "150,600,2400,12000"},
       "rows drawn from each known graph"},
      {"replicates",
       kOurs,
       Whole(1, 10'000, CpuSecondsEach(2)),
       {"2", "", "30"},
       "known graphs of each family and size"},
      {"large_replicates",
       kOurs,
       Whole(1, 10'000, CpuSecondsEach(10)),
       {"1", "", "20"},
       "the same for graphs of over 50 variables"},
      {"probes",
       kOurs,
       Whole(100, 1e6, CpuSecondsEach(1e-3)),
       {"6000", "1000", "20000"},
       "fresh rows that estimate KL where it cannot be enumerated"},
      {"alpha",
       kOurs,
       Real(1e-9, 0.999),
       {"0.05"},
       "alpha of Algorithm 1, and the false discovery rate of conditional CIF"},
      {"gamma",
       kOurs,
       Real(0, 10),
       {"0.25"},
       "gamma of EBIC for l1-ebic; the default fit keeps its own"},
      {"folds", kOurs, Whole(2, 8), {"3", "2", "5"}, "folds of CIF-CV and Rand-CV"},
      {"candidates",
       kOurs,
       Whole(2, 100, CpuSecondsEach(2)),
       {"10", "3"},
       "numbers of edges that cross-validation compares"},
      {"independent_variables",
       kOurs,
       ListOf(Whole(2, 400)),
       {"12", "8", "12,36,100"},
       "numbers of independent columns"},
      {"trials",
       kOurs,
       Whole(2, 1e6, CpuSecondsEach(0.01)),
       {"100", "10", "1000"},
       "tables of independent columns of each shape"},
      {"splits",
       kOurs,
       Whole(1, 1000, CpuSecondsEach(15)),
       {"1", "", "10"},
       "random 80/20 splits of the newsgroups corpus"},
      {"posts", kOurs, Whole(20, 18'846), {"18846", "1000"}, "the most posts to use"},
      {"terms", kOurs, Whole(2, 100), {"100", "22"}, "how many of the corpus's terms to use"},
      {"benchmark_variables",
       kOurs,
       Whole(0, 1058),
       {"0", "", "1058"},
       "add the benchmark sets in a data folder that have at most this many variables"},
      {"cd_steps",
       kOurs,
       Whole(1, 1e7, CpuSecondsEach(0.01)),
       {"30000"},
       "steps of persistent CD for an RBM or vRBM on a benchmark set, rounded up to whole epochs"}};
  for (Setting& setting : settings) setting.key = "selection." + setting.key;
  return {.name = "selection",
          .settings = settings,
          .tables = {KnownGraphsSchema(), IndependenceSchema(), RealDataSchema()},
          .plan =
              [](const Settings& chosen, DataCatalog& catalog, Plan& plan) {
                PlanKnownGraphs(chosen, plan);
                PlanIndependence(chosen, plan);
                PlanRealData(chosen, catalog, plan);
              },
          .headline = Headline,
          .section = ReportSection,
          .least_profile = Profile::kDeep};
}

}  // namespace boltzlab::selection
