#include "core/io/graph_file.h"

#include "core/base/testing.h"
#include "core/base/text.h"
#include "core/io/export.h"

namespace boltzlab {
namespace {

std::vector<Variable> VariablesCalled(std::string_view names) {
  std::vector<Variable> variables;
  for (const std::string& name : Split(names, ' ')) variables.push_back({name});
  return variables;
}

std::vector<Edge> GraphIn(std::string_view text, std::string_view names = "sad tired tense") {
  Diagnostics diagnostics;
  return ReadGraph(Input::FromBytes("g", text), VariablesCalled(names), diagnostics);
}

TEST(GraphFileTest, ReadsListsAndMatricesAsToolsWriteThem) {
  for (const char* text : {
           "sad,tired\ntired,tense\n",
           "\uFEFFfrom;to\r\ntense;tired\r\n\r\nsad;tired\r\ntired;sad",
           "# a, comment\nsad tired {}\ntired  tense {}\n",
           "one\tother\tsign\nsad\ttired\t-\ntired\ttense\t+\n",
           "sep=,\nfrom,to\nsad,tired\ntired,tense\n",
           "My network\nMay, wave 2, all\n\nfrom,to,\nsad,tired,\n,,\ntired,tense,\n",
           "| from | to |\n|---|---|\n| sad | tired |\n| tired | tense |\n",
           "x,y,linked,p\nsad,tired,1,0.01\nsad,tense,0,0.5\ntired,tense,1,0.02\n",
           "on,x,y\n1,sad,tired\n0,sad,tense\n1,tired,tense\n",
           "x;y;edge\nsad;tired;yes\nsad;tense;no\ntired;tense;yes\n",
           "A title,,,\n,sad,tired,tense\nsad,0,1,0\ntired,1,0,1\ntense,0,1,0\n",
           "sad,tired,0.5\nsad,tense,0\ntired,tense,-1\n",
           ("a,b,theta,confidence,p_value,selected\nsad,tired,1,1,0,1\nsad,tense,1,1,1,0\n"
            "tired,tense,1,1,0,1\n"),
           "\"\",\"V1\",\"V2\"\n\"1\",\"sad\",\"tired\"\n\"2\",\"tired\",\"tense\"\n",
           "from to weight\n1 sad tired 1\n2 sad sad 0\n3 tired tense 1\n",
           ("\"\",\"sad\",\"tired\",\"tense\"\n\"sad\",0,1.5,0\n\"tired\",1.5,0,-2\n\"tense\",0,-2,"
            "0\n"),
           "\"sad\" \"tired\" \"tense\"\n\"sad\" 0 1 0\n\"tired\" 1 0 1\n\"tense\" 0 1 0\n",
           "tense,sad,tired\nFALSE,FALSE,TRUE\nFALSE,FALSE,TRUE\nTRUE,TRUE,FALSE\n",
           "item;sad;tired;tense\nsad;;;\ntired;0,5;NA;\ntense;0;1;\n",
       }) {
    EXPECT_THAT(GraphIn(text), testing::ElementsAre(Edge{0, 1}, Edge{1, 2})) << text;
  }
}

TEST(GraphFileTest, NamesMayLookLikeEntriesOrHeadings) {
  for (const char* text : {"0,1\n1,2\n", "0,1,2\n1,2,1\n", ",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n",
                           "0,1,2\n0,1,0\n1,0,1\n0,1,0\n", ",a,b\n0,0,1\n1,1,2\n"}) {
    EXPECT_THAT(GraphIn(text, "0 1 2"), testing::ElementsAre(Edge{0, 1}, Edge{1, 2})) << text;
  }
  EXPECT_THAT(GraphIn("a,b,weight\nb,c,1\n", "a b c"), testing::ElementsAre(Edge{1, 2}));
  EXPECT_THAT(GraphIn("a,b\nb,c\n", "a b c"), testing::ElementsAre(Edge{0, 1}, Edge{1, 2}));
}

TEST(GraphFileTest, AGraphMayHaveNoEdges) {
  for (const char* text :
       {"", "\"\"\n", "a,b,weight\n", "from,to\n", ",sad,tired\nsad,0,0\ntired,0,0"})
    EXPECT_THAT(GraphIn(text), testing::IsEmpty()) << text;
}

TEST(GraphFileTest, ReadsItsOwnExportWhateverTheNames) {
  const std::vector<Edge> edges = {{0, 1}, {1, 2}, {2, 3}};
  NamedModel model{{{"# of falls"}, {"=a;b"}, {"say \"x\", y"}, {"hidden1"}},
                   BoltzmannMachine::Layered(4, 2, edges)};
  for (double& weight : model.machine.weights()) weight = 0.25;
  Diagnostics diagnostics;
  const std::string csv = EdgesAsCsv(model);
  EXPECT_EQ(ReadGraph(Input::FromBytes("g", csv), model.variables, diagnostics), edges);
  EXPECT_THAT(diagnostics, testing::ElementsAre(Says("8 edges to hidden units")));
}

TEST(GraphFileTest, ErrorsNameTheLineAndTheCause) {
  for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
           {"from,to\nsad,tierd\n",
            "g, line 2: the data has no variable 'tierd'; the nearest is 'tired'"},
           {"Sad,tired\nsad,tense\n", "line 1: the data has no variable 'Sad'"},
           {"x,y,p\nsad,tired,0\nsad,tense,0.2\n", "a 0 in the column 'p' may or may not"},
           {"x,y,weight\nsad,tired,1\nsad,tense,\n", "line 3: the weight is missing"},
           {"one,other\n", "line 1: the data has no variable 'one'"},
           {"sad,tired\n\nsad,sad\n", "line 3: 'sad' is joined to itself"},
           {"sad,tired\ntense\n", "line 2: an edge needs the names of two"},
           {",sad,tired\nsad,1,1\ntired,1,1\n", "line 2: 'sad' is joined to itself"},
           {",sad,tired\nsad,0,1\ntired,x,0\n", "line 3: 'x' is not a number"},
           {",sad,tired\nsad,0,1\ntired,1\n", "line 3: 2 cells, where the matrix has 3"},
           {",sad,tired,tense\nsad,0,1,0\n", "must be square"},
           {"0,1,0\n1,0,1\n0,1,0\n", "line 1: a matrix needs the names"}}) {
    const std::string& file = text;
    EXPECT_THAT(ErrorOf([&] { GraphIn(file); }), testing::HasSubstr(error));
  }
}

TEST(GraphFileTest, PairsOfNamesBecomeSortedEdges) {
  const std::vector<Variable> variables = VariablesCalled("x y z");
  std::vector<std::pair<std::string, std::string>> pairs = {{"z", "y"}, {"x", "y"}, {"y", "z"}};
  EXPECT_THAT(EdgesNamed(pairs, variables), testing::ElementsAre(Edge{0, 1}, Edge{1, 2}));
  pairs.emplace_back("x", "zz");
  EXPECT_THAT(ErrorOf([&] { EdgesNamed(pairs, variables); }),
              testing::HasSubstr("pair 4 of the graph: the data has no variable 'zz'"));
}

}  // namespace
}  // namespace boltzlab
