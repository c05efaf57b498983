#include "core/io/model_file.h"

#include "core/base/testing.h"
#include "core/base/text.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kByHand =
    R"({"format": "boltzlab-model", "version": 1, "variables": ["a", "b"],
        "visible_bias": [0.1, -0.2], "edges": [{"a": "b", "b": "a", "weight": 1.5}],
        "hidden_bias": [0.5], "hidden_weights": [[0.3], [-0.4]]})";

NamedModel Load(const std::string& json) {
  Diagnostics diagnostics;
  return ReadModel(Input::FromBytes("m", json), diagnostics);
}

TEST(ModelFileTest, LoadsAHandWrittenModel) {
  const BoltzmannMachine machine = Load(kByHand).machine;
  EXPECT_THAT(machine.edges(), ElementsAre(Edge{0, 1}, Edge{0, 2}, Edge{1, 2}));
  EXPECT_THAT(std::vector(machine.parameters().begin(), machine.parameters().end()),
              ElementsAre(0.1, -0.2, 0.5, 1.5, 0.3, -0.4));
}

TEST(ModelFileTest, EveryKindOfModelComesBackExactly) {
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(3, Rng(1))) {
    NamedModel model{
        {{"<\"é\\>", Coding{"no", "yes"}}, {"=1", Coding{.threshold = 2.5}}, {"c"}, {"d"}},
        machine};
    if (machine.HasVisibleEdges()) model.intervals[{0, 1}] = {-0.1, 1.0 / 3, 0.95};
    EXPECT_EQ(Load(ToJson(model)), model);
    model.constant = -1e7 / 3;
    EXPECT_EQ(Load(ToJson(model)), model);
    EXPECT_THAT(ToJson(model), HasSubstr("\"version\": 3,"));
  }
}

TEST(ModelFileTest, AFaultIsNamedByItsPath) {
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {"\"version\": 1", "\"version\": 4", "is 4, and this boltzlab reads versions 1 to 3"},
           {"\"version\": 1", "\"version\": 3", "lacks \"constant\""},
           {"boltzlab-model", "other", "format must be"},
           {"[\"a\", \"b\"]", "[\"a\", \"a\"]", "variables[1] repeats 'a'"},
           {"[0.1, -0.2]", "[0.1]", "visible_bias has 1 item, and needs 2"},
           {"\"a\": \"b\"", "\"a\": \"z\"", "edges[0].a names 'z'"},
           {"\"a\": \"b\"", "\"a\": \"a\"", "edges[0] joins a unit to itself"},
           {"1.5}", R"(1}, {"a": "a", "b": "b", "weight": 1})", "edges[1] repeats"},
           {"1.5", "\"1.5\"", "edges[0].weight must be a number"},
           {"1.5", "1e300", "edges[0].weight is 1e+300"},
           {"[-0.4]", "[]", "hidden_weights[1] has 0 items"},
           {"hidden_weights", "hidden_weight", "lacks \"hidden_weights\""},
           {"]]}", R"(]], "hidden_edges": [{"a": 0, "b": 1, "weight": 1}]})", "hidden_edges[0].b"},
           {"]]}", R"(]], "coding": {"a": {"labels": [1, "1.0"]}}})", "coding.a.labels"},
           {"]]}", "]],}", "line 3"},
       }) {
    const std::string json = ReplaceAll(kByHand, from, to);
    EXPECT_THAT(ErrorOf([&] { Load(json); }), HasSubstr(message));
  }
  EXPECT_THAT(ErrorOf([] { Load(std::string(50000, '[') + std::string(50000, ']')); }),
              HasSubstr("must be an object"));
}

constexpr const char* kDeepByHand =
    R"({"format": "boltzlab-model", "version": 2, "variables": ["a", "b"], "layers": [2, 1],
        "visible_bias": [0.1, -0.2], "hidden_bias": [1, 2, 3],
        "layer_weights": [[[4, null], [0, 5]], [[null], [6]]]})";

TEST(ModelFileTest, LayersAndTheirAbsentEdgesComeBack) {
  const NamedModel model = Load(kDeepByHand);
  const BoltzmannMachine& machine = model.machine;
  EXPECT_THAT(machine.layers(), ElementsAre(2, 1));
  EXPECT_THAT(machine.edges(), ElementsAre(Edge{0, 2}, Edge{1, 2}, Edge{1, 3}, Edge{3, 4}));
  EXPECT_THAT(std::vector(machine.parameters().begin(), machine.parameters().end()),
              ElementsAre(0.1, -0.2, 1, 2, 3, 4, 0, 5, 6));
  EXPECT_EQ(Load(ToJson(model)), model);
  EXPECT_THAT(ToJson(model), HasSubstr("\"version\": 2,"));
  EXPECT_THAT(ToJson(Load(kByHand)), HasSubstr("\"version\": 1,"));
}

TEST(ModelFileTest, AModelWithLayersMayJoinItsVariables) {
  const NamedModel model = Load(
      ReplaceAll(kDeepByHand, "]]]}", R"(]]], "edges": [{"a": "a", "b": "b", "weight": 7}]})"));
  EXPECT_EQ(model.machine.Weight(0, 1), 7);
  EXPECT_EQ(model.machine.Weight(0, 2), 4);
  EXPECT_EQ(Load(ToJson(model)), model);
}

TEST(ModelFileTest, AFaultInLayersIsNamedByItsPath) {
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {"\"layers\"", "\"layer\"", "lacks \"layers\""},
           {"[2, 1]", "[]", "layers has 0 items"},
           {"[2, 1]", "[2, 0.5]", "layers[1] must be a whole number above 0"},
           {"[2, 1]", "[9000, 9000]", "layers has 18000 units in all"},
           {"[2, 1]", "[2, 2]", "hidden_bias has 3 items, and needs 4"},
           {"[2, 1]", "[3]", "layer_weights has 2 items, and needs 1"},
           {"[[null], [6]]", "[[6]]", "layer_weights[1] has 1 item, and needs 2"},
           {"[0, 5]", "[0, \"5\"]", "layer_weights[0][1][1] must be a number"},
           {"]]]}", R"(]]], "hidden_edges": [{"a": 0, "b": 1, "weight": 1}]})",
            "hidden_edges is not for"},
       }) {
    const std::string json = ReplaceAll(kDeepByHand, from, to);
    EXPECT_THAT(ErrorOf([&] { Load(json); }), HasSubstr(message));
  }
}

TEST(ModelFileTest, SaysWhichKeysItIgnores) {
  Diagnostics diagnostics;
  ReadModel(Input::FromBytes("m", ReplaceAll(kByHand, "]]}", R"(]], "codings": {}})")),
            diagnostics);
  EXPECT_THAT(diagnostics, ElementsAre(Says("'codings' is ignored; the nearest is 'coding'")));
}

}  // namespace
}  // namespace boltzlab
