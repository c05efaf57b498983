#include "core/io/model_formats.h"

#include <cmath>

#include "core/base/testing.h"
#include "core/base/text.h"
#include "core/io/export.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

NamedModel ModelIn(std::string_view text, Diagnostics diagnostics = {}) {
  return ReadModel(Input::FromBytes("f", text), diagnostics);
}

// Of every state of all units, in which unit i is bit i.
std::vector<double> AllEnergies(const NamedModel& model) {
  const BoltzmannMachine& machine = model.machine;
  std::vector<double> energies(size_t{1} << machine.units(), -model.constant);
  for (size_t s = 0; s < energies.size(); ++s) {
    for (size_t a = 0; a < machine.units(); ++a) {
      for (size_t b = a; b < machine.units(); ++b) {
        if ((s >> a & s >> b & 1) == 0) continue;
        energies[s] -= a == b ? machine.biases()[a] : machine.Weight(a, b);
      }
    }
  }
  return energies;
}

TEST(ModelFormats, AUaiFileGivesEachStateTheProductOfItsFactors) {
  // A constant, a unary factor, and a pair that comes twice, in both orders.
  const std::vector<double> energies = AllEnergies(
      ModelIn("MARKOV\r\n3\r\n2 2 2\r\n4\r\n0\r\n1 2\r\n2 1 0\r\n2 0 1\r\n\r\n1 7\n2 0.5 3\n4 1 2 "
              "3 4e1\n4\n5 6\n7 8"));
  for (size_t state = 0; state < 8; ++state) {
    const size_t a = state & 1;
    const size_t b = state >> 1 & 1;
    const double weight = 7 * (state < 4 ? 0.5 : 3) * std::array{1, 2, 3, 40}[2 * b + a] *
                          std::array{5, 6, 7, 8}[2 * a + b];
    EXPECT_NEAR(-energies[state], std::log(weight), 1e-12);
  }
  EXPECT_THAT(AllEnergies(ModelIn("# A coin\nBAYES 1 2 1 1 0 # its scope\n2 0.25 0.75")),
              AllNear(std::vector{std::log(4), std::log(4. / 3)}, 1e-12));
}

TEST(ModelFormats, AQuboFileHasTheEnergyThatItsSolverMinimises) {
  const std::vector<double> energies = {0, 1.5, -2, 2.5};
  for (const char* text :
       {"p qubo 0 2 2 1\n0 0 1.5\n1 1 -2\n0 1 3\n",
        ("\xEF\xBB\xBF"
         "c---- by Ren\xE9, \"offset\r\nc offset is none\r\n\r\np  qubo unconstrained 2 2 1\r\n"
         "1\t0\t+3e0\r\nC more\r\n 1 1 -2.\r\n0 0 1.5")}) {
    EXPECT_EQ(AllEnergies(ModelIn(text)), energies) << text;
  }
  for (const std::string comment :
       {"c offset : 4", "c offset=4", "C Offset: 4e0", "# mine\nc offset 4\nc offset is above"}) {
    EXPECT_EQ(AllEnergies(ModelIn(comment + "\np qubo 0 1 1 0\n0 0 1 # x")), (std::vector{4., 5.}))
        << comment;
  }
  Diagnostics diagnostics;
  EXPECT_EQ(ReadModel(Input::FromBytes("f", "p qubo 0 5 0 1\n1 3 1"), diagnostics).machine.units(),
            5);
  EXPECT_THAT(diagnostics, testing::ElementsAre(Says("no entry is about 3 nodes")));
  EXPECT_EQ(AllEnergies(QuboModel({"", ""}, {{{0, 0, 1.5}, {1, 1, -2}, {0, 1, 1}, {1, 0, 2}}}, 0)),
            energies);
}

TEST(ModelFormats, SpinsAreReadAsSpreadsheetsAndScriptsSaveThem) {
  const NamedModel clean =
      ModelIn("kind,a,b,value\nfield,x,,0.5\nfield,y,,-2\ncoupling,x,y,1.125\n");
  EXPECT_EQ(AllEnergies(clean), (std::vector{-2.625, -1.375, 3.625, 0.375}));
  EXPECT_EQ(clean, IsingModel({"x", "y"}, {{0.5, -2}}, {{{1, 0, 1.125}}}, 0));
  for (const char* text :
       {("\xEF\xBB\xBFkind;a;b;value\r\nfield;x;;0,5\r\nfield;y;;-2\r\ncoupling;x;y;1,125\r\n"
         ";;;\r\n"),
        ("\"\",\"kind\",\"a\",\"b\",\"value\"\n\"1\",\"field\",\"x\",NA,0.5\n"
         "\"2\",\"field\",\"y\",NA,-2\n\"3\",\"coupling\",\"x\",\"y\",1.125\n"),
        ",kind,a,b,value\n0,field,x,,0.5\n1,field,y,,-2.0\n2,coupling,x,y,1.125\n",
        "# mine\nKind, A, B, Value\nCoupling, y, x, +1.125\n\nField, x, , .5\nField, y, , −2",
        "value\tkind\ta\tb\n5E-01\tfield\tx\t\n-2\tfield\ty\t\n1.125\tcoupling\tx\ty\n"}) {
    EXPECT_EQ(ModelIn(text), clean) << text;
  }
}

TEST(ModelFormats, NumberedSpinsKeepTheirNumbers) {
  const NamedModel clean = IsingModel({"1", "2", "10"}, {{0, 0, 3}}, {{{0, 2, 1}, {1, 2, 2}}}, 0);
  for (const char* rows :
       {"field,1,,0\nfield,2,,0\nfield,10,,3\ncoupling,1,10.0,1\ncoupling,10,2.0,2",
        "field,10,,3\ncoupling,2,10,2\ncoupling,10,1.0,1"}) {
    EXPECT_EQ(ModelIn(std::string("kind,a,b,value\n") + rows), clean) << rows;
  }
}

TEST(ModelFormats, EveryFormatKeepsEveryEnergy) {
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(3, Rng(1))) {
    for (const double constant : {0.0, -1234.5}) {
      const NamedModel model{
          .variables = {{"=a,\"b"}, {"hidden1"}, {"NA"}, {"d", Coding{"1", "0"}}},
          .machine = machine,
          .constant = constant};
      Diagnostics diagnostics;
      for (const char* path : {"m.json", "m.UAI", "m.qubo", "m.csv"}) {
        EXPECT_THAT(AllEnergies(ModelIn(ModelText(model, "", path, diagnostics))),
                    AllNear(AllEnergies(model), 1e-10))
            << path;
      }
      const NamedModel spins = ModelIn(SpinsAsCsv(model));
      EXPECT_EQ(NamesOf(spins.variables), NamesOf(model.variables));
      EXPECT_EQ(spins.variables[3], model.variables[3]);
      EXPECT_THAT(ModelText(spins, "spins", "", diagnostics),
                  testing::Not(testing::HasSubstr("constant")));
    }
  }
}

TEST(ModelFormats, AnErrorNamesTheLineAndTheCause) {
  const std::string spins = "kind,a,b,value\ncoupling,x,y,1\n";
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "f is not a model in JSON, a UAI file"},
           {"a,b\n0,1\n", "f is not a model in JSON, a UAI file"},
           {"MARKOV\n2\n2 3", "line 3: the number of a variable's levels is '3', and must be 2"},
           {"MARKOV 1e15", "the number of variables is '1e15'"},
           {"MARKOV 1 2 4000000000", "the file ends before"},
           {"MARKOV 3 2 2 2 1 3 0 1 2", "the number of a factor's variables is '3'"},
           {"MARKOV 2 2 2 1 2 0 2", "a factor's variable is '2'"},
           {"MARKOV 2 2 2 1 2 1 1", "one variable twice"},
           {"MARKOV 1 2 1 1 0\n2 1 0", "line 2: an entry of a factor is '0'"},
           {"MARKOV 1 2 1 1 0 2 1", "the file ends before an entry"},
           {"MARKOV 1 2 1 1 0 2 1 1 9", "'9' follows the last factor"},
           {"c only", "ends before the line 'p qubo'"},
           {"c\np cnf 2 2", "line 2: after the comments must come 'p qubo"},
           {"p qubo 0 2000000000 0 0", "line 1: the number of nodes in the topology"},
           {"p qubo 0 2 2 1\n0 0 1\n1 1 1", "line 3: the file ends after 2 nodes and 0 couplers"},
           {"p qubo 0 2 0 2\n0 1 1\n1 0 1", "line 3: an earlier line"},
           {"p qubo 0 2 0 1\n1 2 1", "line 2: a node is '2'"},
           {"p qubo 0 2 1 1\n0 1\n0 0 1", "line 2: an entry must have two nodes and a number"},
           {"p qubo 0 2 0 1\n0 1 nan", "line 2: the entry is nan"},
           {"p qubo 0 2 0 1\n0 1 1e9", "line 2: the entry is 1000000000"},
           {"kind,a,value\nfield,x,1", "the header lacks 'b'"},
           {"kind,a,b,value\n", "has 0 variables"},
           {spins + "coupling,y,x,1", "line 3: an earlier line has the same coupling"},
           {spins + "coupling,x,x,1", "line 3: a coupling joins a spin to itself"},
           {spins + "coupling,x,,1", "line 3: the coupling has no name in 'b'"},
           {spins + "field,x,y,1", "line 3: a field is of one spin"},
           {spins + "field,x,,0,5", "line 3: there are more cells"},
           {spins + "field,x,,0.5\nfield,y,,\"1,200\"",
            "line 4: the values have both points and commas"},
           {spins + "field,x,,", "line 3: the value must be a number"},
           {spins + "field,x,,1e6", "a parameter of 'x' is 1999998"},
           {spins + "field,\xE9,,1", "line 3: this is not UTF-8"},
           {spins + "bias,x,,1", "line 3: the kind is 'bias'"}}) {
    const std::string_view file = text;
    EXPECT_THAT(ErrorOf([&] { ModelIn(file); }), testing::HasSubstr(words)) << text;
  }
  Diagnostics diagnostics;
  const NamedModel steep = QuboModel({""}, {{{0, 0, 800}}}, 0);
  EXPECT_THAT(ErrorOf([&] { ModelText(steep, "uai", "", diagnostics); }),
              testing::HasSubstr("exp(-800)"));
}

}  // namespace
}  // namespace boltzlab
