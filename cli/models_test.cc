// Models in other programs' formats: convert, minimize, and describe and sample at a temperature.
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numbers>
#include <sstream>

#include "boltzlab/boltzlab.h"
#include "cli/testing.h"

namespace boltzlab {
namespace {

class ModelsTest : public testing::Test {
 protected:
  ModelsTest() {
    WriteFile(folder_ / "m.csv",
              "kind,a,b,value\nfield,x,,0.5\nfield,y,,0\nfield,energy,,-0.25\ncoupling,x,y,1\n"
              "coupling,y,energy,2\nconstant,,,3\n");
  }

  // Of m.csv, with x as bit 0.
  static double Energy(size_t state) {
    const auto spin = [&](size_t i) { return (state >> i & 1) != 0 ? 1.0 : -1.0; };
    return -3 - 0.5 * spin(0) + 0.25 * spin(2) - spin(0) * spin(1) - 2 * spin(1) * spin(2);
  }

  // ln Z, and the mean and the variance of the energy.
  static std::array<double, 3> Sums(double temperature) {
    std::array<double, 3> sums{};
    for (size_t state = 0; state < 8; ++state) {
      for (size_t k = 0; k < 3; ++k)
        sums[k] += std::pow(Energy(state), k) * std::exp(-Energy(state) / temperature);
    }
    return {std::log(sums[0]), sums[1] / sums[0],
            sums[2] / sums[0] - std::pow(sums[1] / sums[0], 2)};
  }

  Ran Run(const std::string& arguments) {
    return RunShell(
        fmt::format("cd {} && {} {}", ShellWord(folder_.path()), BoltzlabCommand({}), arguments));
  }

  std::string Out(const std::string& arguments) {
    const Ran ran = Run(arguments);
    EXPECT_EQ(ran.status, 0) << arguments << "\n" << ran.err;
    return ran.out;
  }

  static std::string From(const std::string& json, const std::string& key) {
    return json.substr(json.find('"' + key + "\":") + key.size() + 3);
  }

  ScratchFolder folder_;
};

TEST_F(ModelsTest, EveryFormatGivesTheSourcesFigures) {
  WriteFile(folder_ / "row.txt", "1,1,1\n0,0,0\n");
  for (std::string from = "m.csv"; const std::string to : {"a.json", "b.uai", "c.qubo", "d.csv"}) {
    Out(fmt::format("convert {} -o {}", std::exchange(from, to), to));
    const std::string json = Out("describe " + to + " --temperature 2.5 --json");
    EXPECT_NEAR(std::stod(From(json, "log_z")), Sums(1)[0], 1e-12) << to;
    EXPECT_NEAR(std::stod(From(Out("score " + to + " row.txt --json"), "log_z")), Sums(1)[0],
                1e-12);
    const std::string hot = From(json, "temperatures");
    const auto [log_z, energy, variance] = Sums(2.5);
    EXPECT_NEAR(std::stod(From(hot, "log_z")), log_z, 1e-9);
    EXPECT_NEAR(std::stod(From(hot, "energy")), energy, 1e-5);
    EXPECT_NEAR(std::stod(From(hot, "heat_capacity")), variance / 2.5 / 2.5, 1e-5);
    EXPECT_NEAR(std::stod(From(hot, "entropy")), log_z + energy / 2.5, 1e-5);
    EXPECT_NEAR(std::stod(From(Out("minimize " + to + " --json"), "energy")), Energy(7), 1e-12);
  }
  EXPECT_THAT(Out("describe m.csv --temperature 2.269"), testing::HasSubstr("\n2.269 "));
  EXPECT_EQ(Out("convert a.json --to spins"), ReadFile(folder_ / "m.csv"));
}

TEST_F(ModelsTest, AnnealedTemperaturesHaveErrorsAndSoHaveTheOtherFigures) {
  const std::string json =
      Out("describe m.csv --temperature 2.5 --method annealing --json --figure row-sums=r.svg");
  EXPECT_NEAR(std::stod(From(json, "log_z")), Sums(1)[0], 4 * std::stod(From(json, "log_z_error")));
  const std::string hot = From(json, "temperatures");
  const double error = std::stod(From(hot, "energy_error"));
  EXPECT_GT(error, 0);
  EXPECT_NEAR(std::stod(From(hot, "energy")), Sums(2.5)[1], 4 * error);
  WriteFile(folder_ / "steep.csv",
            "kind,a,b,value\ncoupling,x,y,1e5\ncoupling,y,z,1e5\ncoupling,x,z,-1e5\n");
  const std::string steep = Out("describe steep.csv --temperature 1e6 --method annealing --json");
  EXPECT_THAT(From(steep, "log_z"), testing::StartsWith("null"));
  EXPECT_NEAR(std::stod(From(From(steep, "temperatures"), "log_z")),
              std::log(6 * std::exp(0.1) + 2 * std::exp(-0.3)), 0.02);
}

TEST_F(ModelsTest, SamplesHaveTheirEnergiesAndTheirTemperature) {
  for (const std::string method : {"--method exact", "--method annealing", "--sweeps 40"}) {
    const auto lines =
        Split(Out("sample m.csv -n 4000 --temperature 2.5 --energy " + method), '\n');
    ASSERT_EQ(lines.size(), 4002);
    EXPECT_EQ(lines[0], "x,y,energy,energy_");
    double mean = 0;
    for (const std::string& line : std::span(lines).subspan(1, 4000)) {
      const double energy = Energy(line[0] - '0' + 2 * (line[2] - '0') + 4 * (line[4] - '0'));
      ASSERT_EQ(std::stod(line.substr(6)), energy);
      mean += energy / 4000;
    }
    EXPECT_NEAR(mean, Sums(2.5)[1], 4 * std::sqrt(Sums(2.5)[2] / 4000)) << method;
  }
}

TEST_F(ModelsTest, ColdChainsStayWhereTheyStartAndClaimNothing) {
  WriteFile(folder_ / "s.csv", "y,x,energy\n1,1,1\n-1,-1,-1\n");
  const std::string cold = "sample m.csv --sweeps 20 --temperature 0.01 --start s.csv";
  const Ran ran = Run(cold);
  EXPECT_EQ(ran.out, "x,y,energy\n1,1,1\n0,0,0\n");
  EXPECT_THAT(ran.err, testing::HasSubstr("Nothing checks"));
  EXPECT_EQ(Out(cold + " -n 3 --labels"), "x,y,energy\n1,1,1\n-1,-1,-1\n1,1,1\n");
  EXPECT_EQ(Out(cold + " --given y=1"), "x,y,energy\n1,1,1\n1,1,1\n");
}

TEST_F(ModelsTest, MinimizeListsStatesOrBasins) {
  EXPECT_EQ(Out("minimize m.csv -n 2 --json"),
            R"({"energy":-6.25,"state":[1,1,1],"exact":true,"states":[{"state":[1,1,1],)"
            R"("energy":-6.25},{"state":[0,0,0],"energy":-5.75}],)"
            R"("variables":["x","y","energy"]})"
            "\n");
  const Ran annealed = Run("minimize m.csv --method annealing");
  EXPECT_EQ(annealed.out, "x,y,energy,energy_,exact\n1,1,1,-6.25,0\n");
  EXPECT_THAT(annealed.err, testing::HasSubstr("lower states may exist"));
  WriteFile(folder_ / "d.csv", "x,y,energy\n0,0,0\n1,0,0\n0,0,0\n0,1,1\n,1,1\n");
  EXPECT_EQ(Out("minimize m.csv d.csv"),
            "x,y,energy,energy_,rows,share\n1,1,1,-6.25,1,0.25\n0,0,0,-5.75,3,0.75\n");
}

TEST_F(ModelsTest, TheLibraryAgrees) {
  const Model model = Model::Load(folder_ / "m.csv");
  const Model::Inference hot{.named = {{"temperature", "1,2"}}};
  Out("describe m.csv --temperature 1,2 --figure t.svg --figure weights=w.svg");
  EXPECT_EQ(Model::Analysis::Describe(model, {}, hot).FigureSvg(""), ReadFile(folder_ / "t.svg"));
  EXPECT_EQ(model.FigureSvg("weights", {}, {}), ReadFile(folder_ / "w.svg"));
  EXPECT_EQ(Model::Analysis::Minimize(model, {}, {}).table("states").numbers("energy")[0],
            Energy(7));
  const Model::Samples ends =
      model.SampleWith(1, {.named = {{"sweeps", "0"}, {"energy", "true"}},
                           .start = Data(model.variables(), {true, false, true})});
  EXPECT_EQ(ends.energies, std::vector{Energy(5)});
  EXPECT_FALSE(ends.converged || ends.exact);
  const Model built = Model::FromIsing({0.5, 0, -0.25}, {{0, 1, 1}, {2, 1, 2}});
  EXPECT_EQ(Model::Analysis::Minimize(built, {}, {}).table("states").numbers("energy")[0],
            Energy(7) + 3);
  EXPECT_THROW(Model::FromIsing({0}, {{0, 1, 1}}), std::invalid_argument);
  model.Save(folder_ / "m.qubo");
  EXPECT_EQ(ReadFile(folder_ / "m.qubo"), Out("convert m.csv --to qubo"));
}

TEST_F(ModelsTest, AReportDrawsADenseNetworkAsAHeatMap) {
  WriteFile(folder_ / "coins.qubo", "p qubo 0 20 0 0");
  Out("sample coins.qubo -n 200 -o coins.csv");
  for (const std::string select : {"full", "none"}) {
    Run("fit coins.csv -o c.json --learner pl --bootstrap 0 --report c.html --select " + select);
    EXPECT_EQ(ReadFile(folder_ / "c.html").find("white is no edge") != std::string::npos,
              select == "full");
  }
}

TEST_F(ModelsTest, BadOptionsAreRefusedBeforeAnyOutput) {
  WriteFile(folder_ / "gaps.csv", "x,y,energy\n0,1,\n1,0,1\n");
  for (const auto& [arguments, words] :
       {std::pair{"describe m.csv --temperature 1,0", "--temperature is 0"},
        {"describe m.csv --temperature 1,,2", "--temperature takes a number above 0"},
        {"describe m.csv --temperature 1e-20", "is too low"},
        {"sample m.csv -n 1 --temperature -1", "--temperature is -1"},
        {"sample m.csv", "-n is required"},
        {"sample m.csv --start gaps.csv", "use --sweeps"},
        {"sample m.csv --start gaps.csv --sweeps 1", "missing cells"},
        {"minimize m.csv -n 0", "is 0"},
        {"convert m.csv -o m.csv", "overwritten"},
        {"convert gaps.csv", "is not a model"}}) {
    const Ran ran = Run(arguments);
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_EQ(ran.out, "");
    EXPECT_THAT(ran.err, testing::HasSubstr(words));
  }
}

TEST_F(ModelsTest, UaiInstancesHaveTheirPublishedAnswers) {
  for (const std::string name : {"DBN_11", "Grids_12", "Segmentation_11"}) {
    const std::string path = PublicData("uai/" + name + ".uai");
    if (path.empty()) GTEST_SKIP() << "BOLTZLAB_DATA lacks " << name;
    // The precision bears only on the figures that come from samples.
    const std::string json = Out("describe --json --precision 1 " + ShellWord(path));
    std::string word;
    double published = 0;  // To six digits.
    std::istringstream(ReadFile(path + ".PR")) >> word >> published;
    EXPECT_NEAR(std::stod(From(json, "log_z")) / std::numbers::ln10, published,
                5e-6 * std::abs(published));
    std::istringstream marginals(ReadFile(path + ".MAR"));
    marginals >> word >> word;
    for (const std::string& mean : Split(Split(From(json, "means").substr(1), ']')[0], ',')) {
      ASSERT_TRUE(marginals >> word >> word >> published);
      EXPECT_NEAR(std::stod(mean), published, 1e-6) << name;
    }
    EXPECT_FALSE(marginals >> word);
  }
}

}  // namespace
}  // namespace boltzlab
