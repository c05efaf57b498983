#include "experiments/studies/rademacher/rademacher.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/bounds/estimator.h"
#include "experiments/claims/analysis.h"
#include "experiments/datasets/catalog.h"

namespace boltzlab::rademacher {
namespace {

constexpr std::array kClasses = {kLinear, kFreeEnergy, kLogLikelihood, kMeanFieldCd};
constexpr size_t kPairsPerTask = 20;

TableSchema BoundsSchema() {
  return {.name = "rademacher",
          .columns = {"class", "data", "k", "m", "n", "B", "W", "C", "vc", "estimate", "se",
                      "paper_bound", "proved_bound", "pairs"},
          .keys = {"class", "data", "k", "m", "n", "B", "W", "C", "vc"},
          .estimates = {{"estimate", "se", "pairs"}},
          .constants = {"paper_bound", "proved_bound", "pairs"},
          .independent = {"data", "k", "n"},
          .rough = {AsSize("se")}};
}

TableSchema PairedSchema() {
  return {.name = "rademacher_paired",
          .columns = {"data", "k", "m", "n", "W", "ll", "cd_minus_ll", "se", "pairs"},
          .keys = {"data", "k", "m", "n", "W"},
          .estimates = {{"cd_minus_ll", "se", "pairs"}},
          .constants = {"pairs"},
          .independent = {"data", "k", "n"},
          .rough = {AsSize("ll", 1.5), AsSize("se")}};
}

struct Member {
  FunctionClass function = kLinear;
  RbmFamily family;

  auto operator<=>(const Member&) const = default;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(function, family);
  }
};

// Where rows come from: independent cells that are 1 with probability p, or (p = 0) the corpus.
struct Source {
  double p = 0;
  size_t k = 0;
  size_t n = 0;

  auto operator<=>(const Source&) const = default;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(p, k, n);
  }
};

// Classes that are measured on the same rows and signs, so that they can be compared draw by draw.
struct Group {
  std::string data;
  Source source;
  std::vector<Member> members;
  SearchOptions search;
  size_t pairs = 0;  // For Measure, those of one task.
  double vc = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(data, source, members, search.starts, search.steps, pairs, vc);
  }
};

using Suprema = std::vector<std::vector<double>>;  // By member, then by pair of signs.

// `corpus` has one matrix if the rows come from it, and otherwise none.
BitMatrix DrawRows(const Source& source, const std::vector<BitMatrix>& corpus, Rng rng) {
  if (corpus.empty()) return BitMatrix::Random(source.n, source.k, source.p, rng);
  std::vector<size_t> picks = Permutation(corpus[0].rows(), rng);
  picks.resize(source.n);
  return corpus[0].Rows(picks).FirstColumns(source.k);
}

Suprema Measure(TaskContext context, const Group& group, const std::vector<BitMatrix>& corpus) {
  Suprema suprema(group.members.size());
  for (size_t pair = 0; pair < group.pairs; ++pair) {
    const Rng rng = context.rng.Fork(pair);
    const BitMatrix rows = DrawRows(group.source, corpus, rng.Fork("rows"));
    std::map<Member, double> found;
    for (size_t i = 0; i < suprema.size(); ++i) {
      Member member = group.members[i];
      if (member.function == kMeanFieldCd) member.family.B = 0;  // It has no biases.
      if (!found.contains(member)) {
        found[member] = PairedSupremum(context.kernels, member.function, member.family, rows,
                                       group.search, rng);
      }
      suprema[i].push_back(found[member]);
    }
  }
  return suprema;
}

Draws DrawsOf(const Member& member, const Group& group, const std::vector<Suprema>& parts) {
  const size_t index = std::ranges::find(group.members, member) - group.members.begin();
  Draws draws;
  for (const Suprema& part : parts) std::ranges::copy(part.at(index), std::back_inserter(draws));
  return draws;
}

void AddRow(const Member& member, std::string_view data, size_t n, double vc,
            const SampleQuantities& sample, const Moments& measured, Table& table) {
  const auto& [function, family] = member;
  const bool has = measured.count > 0;
  table.Add({NameOf(function), data, family.k, family.m, n, family.B, family.W, family.C,
             function == kMeanFieldCd ? vc : 0, has ? Cell(measured.mean) : Cell(),
             has ? Cell(measured.se()) : Cell(), PrintedBound(function, family, n, vc),
             ProvedBound(function, family, sample), measured.count});
}

Table Summarize(TaskContext /*context*/, const Group& group, const std::vector<Suprema>& parts) {
  const auto [p, k, n] = group.source;
  const SampleQuantities sample = p > 0 ? BernoulliQuantities(k, n, p) : DataFreeQuantities(k, n);
  Table table(BoundsSchema().columns);
  for (const Member& member : group.members) {
    AddRow(member, group.data, n, group.vc, sample, MomentsOf(DrawsOf(member, group, parts)),
           table);
  }
  return table;
}

// Mean-field CD has no biases, so it is held against the log-likelihood without them.
Table Pair(TaskContext /*context*/, const Group& group, const std::vector<Suprema>& parts) {
  Table table(PairedSchema().columns);
  for (const auto& [function, family] : group.members) {
    if (function != kMeanFieldCd || family.B > 0) continue;
    const Draws exact = DrawsOf({kLogLikelihood, family}, group, parts);
    const Moments gap = MomentsOf(Minus(DrawsOf({function, family}, group, parts), exact));
    table.Add({group.data, family.k, family.m, group.source.n, family.W, MomentsOf(exact).mean,
               gap.mean, gap.se(), gap.count});
  }
  return table;
}

struct Centre {
  RbmFamily family;
  size_t n = 0;
  std::vector<double> vcs;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(family, n, vcs);
  }
};

// Dense lines through the centre, along n, k, m and W.
Table Formulas(TaskContext /*context*/, const Centre& centre) {
  std::set<std::pair<RbmFamily, size_t>> points = {{centre.family, centre.n}};
  const auto [k, m, B, W, C] = centre.family;
  for (size_t step = 0; step <= 16; ++step) {
    const double growth = std::exp2(static_cast<double>(step) / 2);
    points.insert({centre.family, std::llround(25 * growth)});
    points.insert({{2 + 2 * step, m, B, W, C}, centre.n});
    points.insert({{k, 1 + step, B, W, C}, centre.n});
    points.insert({{k, m, 0, growth / 16, C}, centre.n});
  }
  Table table(BoundsSchema().columns);
  for (const auto& [family, n] : points) {
    std::set<double> vcs(centre.vcs.begin(), centre.vcs.end());
    vcs.insert(static_cast<double>(family.k * family.m));
    for (const FunctionClass function : kClasses) {
      for (const double vc : function == kMeanFieldCd ? vcs : std::set{0.0}) {
        AddRow({function, family}, kAnyData, n, vc, DataFreeQuantities(family.k, n), {}, table);
      }
    }
  }
  return table;
}

std::map<Source, std::set<Member>> MeasuredPoints(const Settings& settings, const Centre& centre) {
  std::map<Source, std::set<Member>> points;
  const auto add = [&](double p, size_t n, const RbmFamily& family) {
    for (const FunctionClass function : kClasses) {
      const bool trivial = function == kLinear ? family.B == 0 || family.C > 0
                                               : function == kMeanFieldCd && family.C > 0;
      if (!trivial) points[{p, family.k, n}].insert({function, family});
    }
  };
  const auto [k, m, B, W, C] = centre.family;
  for (const size_t n : settings.Counts("rademacher.rows")) {
    for (const double p : {0.5, 0.0}) add(p, n, centre.family);
    add(0.5, n, {k, m, B, W, 1});
    for (const double radius : {1, 4}) add(0.5, n, {k, m, 0, radius, 0});
  }
  for (const size_t visible : settings.Counts("rademacher.visible")) {
    for (const size_t hidden : settings.Counts("rademacher.hidden")) {
      add(0.5, centre.n, {visible, hidden, B, W, C});
    }
  }
  for (const double radius : settings.Numbers("rademacher.weights")) {
    add(0.5, centre.n, {k, m, 0, radius, 0});
  }
  for (const double radius : {10, 20}) add(0.5, centre.n, {k, m, B, W, radius});
  for (const double p : {0.1, 0.9}) {
    for (const double radius : {1, 4}) add(p, centre.n, {k, m, 0, radius, 0});
  }
  return points;
}

void PlanTasks(const Settings& settings, DataCatalog& catalog, Plan& plan) {
  const Dataset corpus = catalog.Corpus();
  const Centre centre{{settings.Count("rademacher.k"), settings.Count("rademacher.m"), 1, 1, 0},
                      settings.Count("rademacher.n"),
                      settings.Numbers("rademacher.vc")};
  const SearchOptions search{settings.Count("rademacher.starts"),
                             settings.Count("rademacher.steps")};
  const size_t pairs = settings.Count("rademacher.pairs");
  std::vector<Task<Table>> bounds;
  std::vector<Task<Table>> paired;
  for (const auto& [source, members] : MeasuredPoints(settings, centre)) {
    const bool real = source.p == 0;
    // A user's own table may be too small for some points.
    if (real && (source.n > corpus.rows || source.k > corpus.columns)) continue;
    Group group{real ? corpus.label : fmt::format("bernoulli-{}", source.p),
                source,
                {members.begin(), members.end()},
                search,
                0,
                centre.vcs[0]};
    const std::string name = fmt::format("rademacher/{}/k{}/n{}", group.data, source.k, source.n);
    const double distinct = std::min<double>(source.n, std::exp2(source.k));
    std::vector<Task<Suprema>> parts;
    for (size_t first = 0; first < pairs; first += kPairsPerTask) {
      group.pairs = std::min(kPairsPerTask, pairs - first);
      const std::string unit = fmt::format("{}/r{}", name, first);
      const double cost =
          5.5e-8 * (distinct + 100) *
          static_cast<double>(source.k * search.starts * members.size() * group.pairs);
      parts.push_back(plan.Add({unit, unit, cost}, Measure, group,
                               std::vector<Task<BitMatrix>>(real ? 1 : 0, corpus.matrix)));
    }
    bounds.push_back(plan.Add({name + "/bounds"}, Summarize, group, parts));
    paired.push_back(plan.Add({name + "/paired"}, Pair, group, parts));
  }
  bounds.push_back(plan.Add({"rademacher/formulas"}, Formulas, centre));
  plan.Output("rademacher", "rademacher", bounds);
  plan.Output("rademacher", "rademacher_paired", paired);
  PlanFits(settings, corpus, plan);
  constexpr size_t kAuditStarts = 16;
  plan.Output("rademacher", "rademacher_audit",
              {plan.Add({"rademacher/audit", "rademacher/audit", 0.05}, AuditPaper, kAuditStarts)});
  // So many pairs already give that mean to four digits.
  constexpr size_t kMostWidePairs = 40;
  plan.Output("rademacher", "rademacher_extremes",
              {plan.Add({"rademacher/extremes", "rademacher/extremes", 0.3}, BoundExtremes,
                        std::min(pairs, kMostWidePairs))});
}

}  // namespace

Study MakeStudy() {
  constexpr Origin kOurs = Origin::kOurs;
  const Domain visible = Whole(2, 64, CpuSecondsEach(2));
  const Domain hidden = Whole(1, 12, BytesPerState(512));
  const Domain rows = Whole(2, 18'846, CpuSecondsEach(0.002));
  return {
      .name = "rademacher",
      .settings =
          {{"rademacher.pairs",
            kOurs,
            Whole(2, 1e5, CpuSecondsEach(0.2)),
            {"100", "8", "1000"},
            "pairs of opposite sign vectors at each point, each with fresh rows"},
           {"rademacher.k", kOurs, visible, {"10"}, "visible units, where they do not vary"},
           {"rademacher.m", kOurs, hidden, {"4"}, "hidden units, where they do not vary"},
           {"rademacher.n", kOurs, rows, {"200", "50"}, "rows, where they do not vary"},
           {"rademacher.rows",
            kOurs,
            ListOf(rows),
            {"50,200,800,3200", "50,200", "50,200,800,3200,12800"},
            "measured numbers of rows"},
           {"rademacher.visible",
            kOurs,
            ListOf(visible),
            {"4,10,20", "4,10", "4,10,20,32"},
            "measured numbers of visible units"},
           {"rademacher.hidden",
            kOurs,
            ListOf(hidden),
            {"1,2,4,6", "1,4", "1,2,4,6,8"},
            "measured numbers of hidden units"},
           {"rademacher.weights",
            kOurs,
            ListOf(Real(0.01, 100)),
            {"0.25,1,2,4,8", "1,4,8"},
            "measured radii W of the weights"},
           {"rademacher.vc",
            kOurs,
            ListOf(Whole(1, 1e6)),
            {"1,10"},
            "values of VC(T) in Corollary 1, besides k m"},
           {"rademacher.starts",
            kOurs,
            Whole(1, 1000, CpuSecondsEach(5)),
            {"4", "2"},
            "starts of each of three kinds in the search for a supremum"},
           {"rademacher.steps", kOurs, Whole(1, 1e5), {"100"}, "the most steps from each start"},
           {"rademacher.fitted_rows",
            kOurs,
            ListOf(Whole(10, 1e5)),
            {"250,1000,4000", "100"},
            "rows of the corpus to which RBMs are fitted"},
           {"rademacher.fitted_hidden", kOurs, hidden, {"4", "2"}, "their hidden units"},
           {"rademacher.fitted_replicates",
            kOurs,
            Whole(1, 1000, CpuSecondsEach(1)),
            {"4", "2", "20"},
            "pairs of samples at each size"}},
      .tables = {BoundsSchema(), PairedSchema(), AuditSchema(), ExtremesSchema(), FittedSchema()},
      .plan = PlanTasks,
      .claims = Claims,
      .headline = Headline,
      .section = ReportSection,
      .emblem = Emblem};
}

}  // namespace boltzlab::rademacher
