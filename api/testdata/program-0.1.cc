// A program written against the header of version 0.1, with models that version saved and the
// scores that it gave them. Edit it only for a change that the changelog gives as an upgrade step.
#include <boltzlab/boltzlab.h>

#include <cmath>
#include <functional>
#include <iostream>
#include <stdexcept>

using namespace boltzlab;  // NOLINT(google-build-using-namespace): new names must not clash.

struct Edge {};
struct Diagnostic {};
struct Progress {};

static void Expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

int main(int argc, char** argv) try {
  Expect(argc == 3, "usage: program TESTDATA SCRATCH_FILE");
  const std::string folder = argv[1];
  const Data data = Data::Read(folder + "/table.csv", Data::Options{{"1-4"}, {"d"}, 3.0, false});
  Expect(data.rows() == 12 && data.variables().size() == 3 && !data.notices().empty(), "read");
  Expect(data.at(0, 0) == true && !data.at(2, 1).has_value(), "cells");

  const Model::Options options{"full", "ml", 0, 0.0, 0.05, 1};
  const Model fit = Model::Fit(
      Data({"a", "b"}, {false, false, false, false, false, true, true, false, true, true}),
      options);
  Expect(
      std::abs(fit.weight(0, 1) - std::log(2)) < 1e-9 && std::abs(fit.bias(0) + std::log(2)) < 1e-9,
      "fit");
  fit.Save(argv[2]);
  Expect(Model::Load(argv[2]).weight(0, 1) == fit.weight(0, 1), "save");
  Expect(Model::Fit(data).variables() == data.variables() && !fit.notices().empty(), "defaults");

  for (const auto& [name, saved] : {std::pair("/pairwise-v1.json", -1.7620242603920102),
                                    {"/hidden-v1.json", -1.6480270128643806}}) {
    const Model model = Model::Load(folder + name);
    Expect(model.notices().empty(), "a part of the file was ignored");
    const Model::Score found = model.Evaluate(model.Read(folder + "/table.csv"), {});
    Expect(std::abs(found.log_likelihood - saved) < 1e-12 && found.error == 0, name);
    Expect(std::mem_fn(&Model::Sample)(model, 5, 1).rows() == 5, "sample");
    Model::Score score = std::mem_fn(&Model::Evaluate)(model, model.Sample(1), 0);
    score.log_likelihood = score.error = 1;
    Expect(score.log_likelihood == Model::Score{1, 1}.error, "members");
  }
  [[maybe_unused]] const std::size_t names = sizeof(Edge) + sizeof(Diagnostic) + sizeof(Progress);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
