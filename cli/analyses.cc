// The commands that analyse a table's pairs or its network.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "cli/session.h"
#include "core/base/check.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

void PrintEdges(Session& session) {
  bool first = true;
  session.request.take_table = [&](const ResultTable& block) {
    session.Print(ToCsv(block, std::exchange(first, false)));
  };
  session.Run();
}

// Samples hold bits. A file that does not is taken for more of the data, and read in its coding.
void PrintHamming(Session& session) {
  session.Load();
  const std::string& path = session.inputs["samples"];
  const TableOptions& given = session.request.reading;
  auto codings = std::make_shared<services::Fitted>();
  codings->fit.model.variables = session.request.tables[0]->variables;
  services::Request how{.model = codings,
                        .reading = {.na = given.na,
                                    .missing = given.missing,
                                    .blank = given.blank,
                                    .encoding = given.encoding},
                        .coded = true};
  try {
    session.request.tables.push_back(session.ReadFile(how, path));
  } catch (const InputError&) {
    if (path == "-" || !std::filesystem::is_regular_file(path)) throw;  // It cannot be read twice.
    how.coded = false;
    session.request.tables.push_back(session.ReadFile(how, path));
  }
  session.Print(fmt::format("{}\n", Member<double>(session.Run().values, "hamming")));
}

void PrintCentrality(Session& session) {
  session.Print(ToCsv(Member<ResultTable>(session.Run().values, "centrality")));
}

const char* ReadingOf(double cs) {
  if (cs < kLeastCs) return "too unstable to read";
  return cs > kGoodCs ? "stable" : "to be read with care";
}

void PrintStability(Session& session) {
  const services::Result result = session.Run();
  if (session.json) return session.Print(result.pages("json"));
  const auto& found = Member<ResultTable>(result.values, "cs");
  const auto& levels = Member<ResultTable>(result.values, "levels");
  const std::vector<std::string>& indices = TextsIn(found, "index");
  // The table of levels has those of one index after another.
  const auto of_index = [&](const char* column, size_t i) {
    const std::span<const double> cells =
        std::span(NumbersIn(levels, column))
            .subspan(i * RowsOf(levels) / indices.size(), RowsOf(levels) / indices.size());
    return std::vector(cells.begin(), cells.end());
  };
  ResultTable verdicts = EmptyTable({"index", "cs", "reading"}, {});
  ResultTable means = {{"dropped", of_index("dropped", 0)}, {"rows", of_index("rows", 0)}};
  for (size_t i = 0; const double cs : NumbersIn(found, "cs")) {
    AddRow(verdicts, {indices[i], fmt::format("{:.2f}", cs), ReadingOf(cs)}, {});
    means.push_back({indices[i], of_index("mean", i)});
    ++i;
  }
  session.Print(fmt::format(
      "The largest share of the {} rows that can be dropped while the index keeps a correlation\n"
      "above {} with that of all rows, in more than {}% of subsamples:\n\n{}\n"
      "Mean correlations, over {} subsamples in all:\n\n{}",
      Member<uint64_t>(result.values, "rows"), kStableCorrelation, 100 * kStableShare,
      ToAlignedText(verdicts), session.request.stability.subsamples, ToAlignedText(means)));
}

// Of a table with adjusted p-values, the significant rows, or else the nearest.
std::string LeadingTests(std::string_view what, const ResultTable& tests) {
  constexpr size_t kFewest = 5;
  std::vector<double> p = NumbersIn(tests, "p_adjusted");
  std::ranges::replace_if(p, [](double value) { return std::isnan(value); }, HUGE_VAL);
  if (p.empty()) return "";
  const size_t significant = std::ranges::count_if(p, [](double value) { return value <= 0.05; });
  return fmt::format("\n{} with an adjusted p-value of at most 0.05: {} of {}. The smallest:\n\n{}",
                     what, significant, p.size(),
                     ToAlignedText(LowestRows(tests, p, std::max(significant, kFewest))));
}

void PrintComparison(Session& session) {
  const services::Result result = session.Run();
  if (session.json) return session.Print(result.pages("json"));
  const auto table = [&](const char* name) { return Member<ResultTable>(result.values, name); };
  session.Print(fmt::format(
      "{}\nNull hypothesis: {}.\n"
      "The largest difference in an edge, and the difference in strength, in {}{}:\n\n{}{}{}",
      ToAlignedText(table("groups")), Member<std::string>(result.values, "null"),
      Count(Member<uint64_t>(result.values, "permutations"), "permutation"),
      session.request.paired.empty() ? "" : " of paired rows", ToAlignedText(table("tests")),
      LeadingTests("Edges", table("edges")), LeadingTests("Centralities", table("centrality"))));
}

}  // namespace

std::vector<Command> AnalysisCommands(Session& session) {
  return {
      session.Complete({"edges",
                        "Scores and tests every pair of columns on its own, as CSV",
                        {"boltzlab edges data.csv > pairs.csv",
                         "boltzlab edges ratings.csv --threshold 3 --alpha 0.01"}},
                       PrintEdges),
      session.Complete({"hamming",
                        "The mean Hamming distance from each row of the data to its nearest sample",
                        {"boltzlab hamming data.csv samples.csv",
                         "boltzlab sample model.json -n 5000 | boltzlab hamming data.csv -"},
                        {{"SAMPLES", &session.inputs["samples"], "A table of the same variables"}},
                        {"SAMPLES"}},
                       PrintHamming),
      session.Complete(
          {"centrality",
           "How central each variable is in a model's network, and how predictable in DATA, as CSV",
           {"boltzlab centrality model.json",
            "boltzlab centrality model.json data.csv --communities scales.csv > centrality.csv"}},
          PrintCentrality),
      session.Complete({"stability",
                        "Whether the centralities would hold with fewer rows: the CS coefficient",
                        {"boltzlab stability data.csv --select l1-ebic",
                         "boltzlab stability data.csv --subsamples 500 --json"},
                        {{"json", &session.json, "Print one JSON object, with every correlation"}}},
                       PrintStability),
      session.Complete({"compare",
                        "Tests whether groups of rows have equal edge weights, by permutation",
                        {"boltzlab compare data.csv --by group",
                         "boltzlab compare data.csv --by group --select l1-ebic --null groups",
                         "boltzlab compare waves.csv --by wave --paired id --json"},
                        {{"json", &session.json, "Print one JSON object, with every test"}},
                        {"by"}},
                       PrintComparison)};
}

}  // namespace boltzlab
