// The installed library and the program give the same bytes.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "api/services/services.h"
#include "boltzlab/boltzlab.h"
#include "cli/testing.h"
#include "core/infer/testing.h"
#include "core/io/export.h"

namespace boltzlab {
namespace {

class LibraryTest : public testing::Test {
 protected:
  // A title, ratings with 9 for a missing cell, and too many variables to enumerate.
  LibraryTest() {
    std::vector<Variable> variables;
    for (size_t i = 0; i < 30; ++i) variables.push_back({fmt::format("x{}", i), Coding{"2", "4"}});
    const Observations rows = WithHoles(ChainRows(150, variables.size(), 2, Rng(0)), 0.01, Rng(1));
    WriteFile(data_, "title\n" + CsvHeader(variables) +
                         ReplaceAll(CsvRows(variables, rows, true), "NA", "9"));
  }

  std::string Program(const std::string& line) const {
    const Ran ran = RunShell(
        fmt::format("cd {} && {} {}", ShellWord(folder_.path()), BoltzlabCommand({}), line));
    const bool failed = ran.err.find("warning: not converged: ") != std::string::npos;
    EXPECT_EQ(ran.status, failed ? 3 : 0) << line << "\n" << ran.err;
    return ran.out;
  }

  ScratchFolder folder_;
  std::string data_ = folder_ / "d.csv";
};

TEST_F(LibraryTest, EveryOptionOfFitGivesTheProgramsFiles) {
  const Data data = Data::Read(data_, {.columns = {"1-6"},
                                       .drop = {"x2"},
                                       .threshold = 3,
                                       .thresholds = {"x1=4"},
                                       .na = {"9"},
                                       .missing = "drop",
                                       .header = "yes",
                                       .skip = 1});
  const std::string fit =
      "fit d.csv -o - --columns 1-6 --drop x2 --threshold 3 --threshold x1=4 --na 9 --missing drop "
      "--header yes --skip 1 ";
  const std::vector<std::pair<std::string, Model::Options>> cases = {
      {"", {}},
      {"--select cif-conditional --alpha 0.4 --l2 0.1 --seed 3 --bootstrap 5",
       {.select = "cif-conditional", .l2 = 0.1, .alpha = 0.4, .seed = 3, .bootstrap = 5}},
      {"--select l1-ebic --gamma 3 --rule or", {.select = "l1-ebic", .gamma = 3, .rule = "or"}},
      {"--select l1-ebic --refit", {.select = "l1-ebic", .refit = true}},
      {"--select rand-cv --folds 2 --candidates 3",
       {.select = "rand-cv", .folds = 2, .candidates = 3}},
      {"--hidden 2 --learner cd --rate 0.3 --epochs 7 --batch 9",
       {.learner = "cd", .hidden = 2, .rate = 0.3, .epochs = 7, .batch = 9}},
      {"--layers 2,1", {.layers = {2, 1}}},
      {"--tune --budget 0.05", {.tune = true, .budget = 0.05}}};
  for (const auto& [flags, options] : cases) {
    const Model model = Model::Fit(data, options);
    EXPECT_EQ(model.ToJson(), Program(fit + flags)) << flags;
    Program(fit + flags + " --edges e.csv --graphml g.xml --spins s.csv");
    EXPECT_EQ(model.EdgesCsv(), ReadFile(folder_ / "e.csv"));
    EXPECT_EQ(model.GraphMl(), ReadFile(folder_ / "g.xml"));
    EXPECT_EQ(model.SpinsCsv(), ReadFile(folder_ / "s.csv"));
    Model::Options by_name;
    for (const std::string& flag : Split(ReplaceAll(flags, "--", "|"), '|')) {
      const std::vector<std::string> words = Split(Trim(flag), ' ');
      if (!flag.empty()) by_name.named.emplace_back(words[0], words.size() > 1 ? words[1] : "true");
    }
    EXPECT_EQ(Model::Fit(data, by_name).ToJson(), model.ToJson()) << flags;
  }
}

// The tests of Python and R walk the same declarations.
TEST_F(LibraryTest, TheProgramAndTheLibraryHaveEveryDeclaredOption) {
  const Data data({"a"}, {true, false});
  const Model model = Model::Fit(data);
  const std::map<std::string, std::function<void(const Data::Named&)>> calls = {
      {"fit", [&](auto& named) { Model::Fit(data, {.named = named}); }},
      {"stability", [&](auto& named) { Model::Analysis::Stability(data, {.named = named}); }},
      {"compare", [&](auto& named) { Model::Analysis::Compare(data, {.named = named}); }},
      {"describe", [&](auto& named) { Model::Analysis::Describe(model, {}, {.named = named}); }},
      {"score", [&](auto& named) { model.EvaluateWith(data, {.named = named}); }},
      {"predict", [&](auto& named) { model.Predict(data, {.named = named}); }},
      {"transform", [&](auto& named) { model.Transform(data, {.named = named}); }},
      {"impute", [&](auto& named) { model.Impute(data, 1, {.named = named}); }},
      {"sample", [&](auto& named) { model.SampleWith(1, {.named = named}); }}};
  const auto read = [&](const Data::Named& named) { model.ReadWith(data_, {.named = named}); };
  // A call goes through its options in order, so it knows the first if it stops at the second.
  const auto takes = [](const auto& call, const Option& option) {
    try {
      call(Data::Named{{option.name, "1"}, {"absent", ""}});
    } catch (const std::exception& error) {
      const Data::Diagnostic diagnostic = Data::Diagnostic::Of(error);
      return diagnostic.subject == option.name || diagnostic.text.ends_with("no option 'absent'");
    }
    return false;
  };
  EXPECT_FALSE(takes(read, {"gamma"}));
  const std::string commands = Program("--help");
  size_t walked = 0;
  for (const services::Operation& operation : services::Operations()) {
    const std::string name(operation.name);
    if (commands.find("\n  " + name + " ") == std::string::npos) continue;
    ++walked;
    const std::string help = Program(name + " --help");
    services::Request request;
    for (const Option& option : WorkOptions(operation, request)) {
      EXPECT_THAT(help, testing::HasSubstr("--" + option.name + " ")) << name;
      EXPECT_TRUE(!calls.contains(name) || takes(calls.at(name), option)) << option.name;
    }
    for (const Option& option : ReadingOptions(operation.takes, request)) {
      EXPECT_THAT(help, testing::HasSubstr("--" + option.name + " ")) << name;
      EXPECT_TRUE(takes(read, option)) << option.name;
    }
  }
  EXPECT_GE(walked, 12);
}

TEST_F(LibraryTest, ScoresSamplesAndReportsAreThePrograms) {
  const Data::Options reading{.na = {"9"}, .skip = 1};
  const Model model = Model::Fit(Data::Read(data_, reading), {.select = "full", .learner = "pl"});
  model.Save(folder_ / "m.json");
  const Model::Samples samples =
      model.SampleWith(40, {.seed = 5, .precision = 0.2, .method = "annealing"});
  EXPECT_FALSE(samples.exact);
  EXPECT_EQ(samples.rows.ToCsv(true),
            Program("sample m.json -n 40 --seed 5 --precision 0.2 --method annealing --labels"));
  WriteFile(folder_ / "s.csv", samples.rows.ToCsv());
  const Model::Score score = model.Evaluate(model.ReadWith(folder_ / "s.csv", {.coded = true}), 6);
  EXPECT_THAT(
      Program("score m.json s.csv --coded --seed 6"),
      testing::StartsWith(fmt::format("log_likelihood: {}\nexact: {}\nerror: {}\nconverged: "
                                      "{}\nlog_z: {}\nrows: 40\nrows_se: {}\n",
                                      score.log_likelihood, score.exact, score.error,
                                      score.converged, score.log_z, score.rows_se)));

  const Model small = Model::Fit(Data::Read(data_, {.columns = {"1-3"}, .na = {"9"}, .skip = 1}),
                                 {.select = "full", .bootstrap = 4});
  Program("fit " + ShellWord(data_) +
          " -o m.json --columns 1-3 --na 9 --skip 1 --select full --bootstrap 4 --report r.html");
  EXPECT_EQ(small.ReportHtml({}), ReadFile(folder_ / "r.html"));
}

TEST_F(LibraryTest, QueriesAreThePrograms) {
  const Data::Options reading{.columns = {"1-6"}, .na = {"9"}, .skip = 1};
  const Model model = Model::Fit(Data::Read(data_, reading), {.hidden = 2, .epochs = 5});
  model.Save(folder_ / "m.json");
  const Data data = model.ReadWith(data_, {.na = {"9"}, .skip = 1, .keep_blank_rows = true});
  const auto as_csv = [](const Model::Estimates& found) {
    std::string csv = Join(found.columns, ",") + "\n";
    for (size_t k = 0; k < found.values.size(); ++k) {
      csv += fmt::format("{}{}", found.values[k], (k + 1) % found.columns.size() == 0 ? '\n' : ',');
    }
    return csv;
  };
  const std::string files = " m.json d.csv --na 9 --skip 1";
  EXPECT_EQ(as_csv(model.Predict(data, {.targets = {"x3", "x1"}})),
            Program("predict --target x3,x1" + files));
  EXPECT_EQ(as_csv(model.Transform(data, {})), Program("transform" + files));
  EXPECT_EQ(model.Impute(data, 1, {.seed = 2}).rows.ToCsv(), Program("impute --seed 2" + files));
  EXPECT_EQ(model.SampleWith(9, {.given = {{"x0", "4"}}}).rows.ToCsv(),
            Program("sample m.json -n 9 --given x0=4"));
  EXPECT_THAT(Program("score --rows" + files),
              testing::HasSubstr(fmt::format("\n{},0\n", model.EvaluateRows(data, {}).values[7])));
  const Data::Table information = Model::Analysis::Describe(model, data, {}).table("information");
  EXPECT_EQ(nlohmann::json::parse(Program("describe --json" + files))["entropy"],
            information.numbers("value")[0]);
}

TEST_F(LibraryTest, AnalysesAreThePrograms) {
  const std::string table = " d.csv --columns 1-6 --na 9 --skip 1 --select l1-ebic --seed 4 ";
  Data::Options reading{.columns = {"1-6"}, .na = {"9"}, .skip = 1};
  const Data data = Data::Read(data_, reading);
  Model::Options options{.select = "l1-ebic", .seed = 4, .subsamples = 20, .permutations = 20};

  Program("stability --subsamples 20 --report r.html" + table);
  EXPECT_EQ(Model::Analysis::Stability(data, options).ReportHtml(), ReadFile(folder_ / "r.html"));

  reading.by = "x9";
  const auto groups = Model::Analysis::Compare(Data::Read(data_, reading), options);
  Program("compare --by x9 --permutations 20 --report r.html --figure n.svg --methods m.txt" +
          table);
  EXPECT_EQ(groups.ReportHtml(), ReadFile(folder_ / "r.html"));
  EXPECT_EQ(groups.FigureSvg(""), ReadFile(folder_ / "n.svg"));
  EXPECT_EQ(groups.MethodsText(), ReadFile(folder_ / "m.txt"));
  EXPECT_EQ(groups.table("groups").texts("group"), (std::vector<std::string>{"2", "4"}));
  EXPECT_EQ(groups.models().size(), 2);

  options.bootstrap = 20;
  const Model model = Model::Fit(data, options);
  Program(
      "fit -o m.json --bootstrap 20 --pairs pairs --centrality centrality --draws draws "
      "--differences differences --figure network=network.svg --figure edges=edges.svg --methods "
      "m.txt" +
      table);
  for (const std::string name : {"pairs", "centrality", "differences", "draws"})
    EXPECT_EQ(model.Resampled(name, {}).ToCsv(), ReadFile(folder_ / name));
  for (const std::string kind : {"network", "edges"})
    EXPECT_EQ(model.FigureSvg(kind, {}, {}), ReadFile(folder_ / (kind + ".svg")));
  EXPECT_EQ(model.MethodsText({}), ReadFile(folder_ / "m.txt"));
  EXPECT_EQ(model.Centrality().ToCsv(), Program("centrality m.json"));
}

TEST_F(LibraryTest, WeightsAndAGraphAreThePrograms) {
  WriteFile(folder_ / "w.csv",
            "a,b,c,w\n0,0,1,2.5\n0,1,1,1\n1,0,0,1.5\n1,1,0,3\n1,1,1,1\n0,0,0,2\n");
  WriteFile(folder_ / "g.csv", "c,a\n");
  Model::Options options;
  options.graph = {{{"c", "a"}}};
  const Model model = Model::Fit(Data::Read(folder_ / "w.csv", {.weights = "w"}), options);
  EXPECT_EQ(model.edges().size(), 1);
  EXPECT_EQ(model.ToJson(), Program("fit w.csv --weights w --graph g.csv -o -"));
}

}  // namespace
}  // namespace boltzlab
