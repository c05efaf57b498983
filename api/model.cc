// A model's fit, its file and its parameters.
#include <algorithm>
#include <utility>

#include "core/analyze/centrality.h"
#include "core/base/check.h"
#include "core/base/file.h"
#include "core/io/export.h"
#include "core/workflow/fit_options.h"
#include "state.h"

namespace boltzlab {
namespace {

// From each variable to the `count` units from `first` on.
std::vector<double> WeightsInto(const BoltzmannMachine& machine, size_t first, size_t count) {
  std::vector<double> matrix(machine.visible() * count);
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    for (const auto& [from, to] : {std::pair(a, b), {b, a}}) {
      if (from < machine.visible() && to - first < count)
        matrix[from * count + to - first] = machine.weights()[e];
    }
    ++e;
  }
  return matrix;
}

// Among the `count` units from `first` on.
std::vector<Model::Edge> EdgesAmong(const NamedModel& model, size_t first, size_t count) {
  std::vector<Model::Edge> edges;
  for (size_t e = 0; e < model.machine.edges().size(); ++e) {
    const Edge edge = model.machine.edges()[e];
    if (edge.a < first || edge.b >= first + count) continue;
    edges.push_back({edge.a - first, edge.b - first, model.machine.weights()[e]});
    if (const auto found = model.intervals.find(edge); found != model.intervals.end()) {
      edges.back().interval = {found->second.low, found->second.high, found->second.kept};
    }
  }
  return edges;
}

}  // namespace

std::shared_ptr<const Model::State> Model::State::Read(Input input) {
  auto state = std::make_shared<State>();
  state->fit.model = ReadModel(std::move(input), state->fit.diagnostics);
  return state;
}

Model::Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Model Model::Fit(const Data& data) { return Fit(data, {}); }

Model Model::Fit(const Data& data, const Options& options) {
  FitOptions how = FitOptionsOf(options, data.state_->variables);
  if (options.validation) {
    Require(options.validation->variables() == data.variables(),
            "Model::Fit: the validation rows must have the data's variables, in order");
    const std::shared_ptr<const Data::State>& rows = options.validation->state_;
    for (size_t i = 0; const Variable& variable : rows->variables) {
      Require(variable.coding.value_or(Coding()) ==
                  data.state_->variables[i++].coding.value_or(Coding()),
              "Model::Fit: the validation rows code '{}' in another way; read them "
              "with Model::Read of any model of the data",
              variable.name);
    }
    how.validation = {rows, &rows->cells};
  }
  if (!options.communities.empty()) RefuseTuning(how);
  if (!options.communities.empty())
    RequireNetwork(data.state_->variables.size(), HiddenUnitsOf(how), options.communities);
  const auto fit = [&](const Context& context) { return Bootstrap(context, *data.state_, how); };
  return Model(std::make_shared<State>(
      State{RunUnder(options.control, fit), data.state_, how, options.communities}));
}

Model Model::Load(const std::string& path) { return Model(State::Read(Input::FromFile(path))); }

Model Model::FromJson(const std::string& text) {
  return Model(State::Read(Input::FromBytes("the model", text)));
}

void Model::Save(const std::string& path) const { WriteFile(path, ToJson()); }

std::vector<std::string> Model::variables() const { return NamesOf(state_->fit.model.variables); }

std::vector<Data::Coding> Model::codings() const {
  std::vector<Data::Coding> codings;
  for (const Variable& variable : state_->fit.model.variables) {
    const Coding coding = variable.coding.value_or(Coding());
    codings.push_back({coding.zero, coding.one, coding.threshold});
  }
  return codings;
}

std::vector<std::string> Model::labels_of_one() const {
  return LabelsOfOne(state_->fit.model.variables);
}

std::vector<std::string> Model::shown_names() const {
  return ShownNames(state_->fit.model.variables);
}

size_t Model::hidden() const { return state_->fit.model.machine.hidden(); }

double Model::bias(size_t variable) const {
  const size_t n = state_->fit.model.variables.size();
  Require(variable < n, "Model::bias: variable {} of {}", variable, n);
  return state_->fit.model.machine.biases()[variable];
}

double Model::weight(size_t a, size_t b) const {
  const size_t n = state_->fit.model.variables.size();
  Require(a < n && b < n, "Model::weight: variables {} and {} of {}", a, b, n);
  return state_->fit.model.machine.Weight(a, b);
}

std::vector<double> Model::biases() const {
  const std::span<const double> all = state_->fit.model.machine.biases();
  return {all.begin(), all.end() - static_cast<ptrdiff_t>(hidden())};
}

std::vector<double> Model::weights() const {
  return WeightsInto(state_->fit.model.machine, 0, state_->fit.model.variables.size());
}

std::vector<double> Model::hidden_biases() const {
  const std::span<const double> last = state_->fit.model.machine.biases().last(hidden());
  return {last.begin(), last.end()};
}

std::vector<double> Model::hidden_weights() const {
  return WeightsInto(state_->fit.model.machine, state_->fit.model.variables.size(), hidden());
}

std::vector<Model::Edge> Model::edges() const {
  return EdgesAmong(state_->fit.model, 0, state_->fit.model.variables.size());
}

std::vector<Model::Edge> Model::hidden_edges() const {
  return EdgesAmong(state_->fit.model, state_->fit.model.variables.size(), hidden());
}

bool Model::converged() const { return state_->fit.model.fit && state_->fit.model.fit->converged; }

std::vector<std::string> Model::notices() const { return Notices(state_->fit.diagnostics); }

std::vector<Data::Diagnostic> Model::diagnostics() const {
  return Published(state_->fit.diagnostics);
}

std::string Model::ToJson() const { return boltzlab::ToJson(state_->fit.model); }

std::string Model::EdgesCsv() const { return EdgesAsCsv(state_->fit.model); }

std::string Model::GraphMl() const { return ToGraphMl(state_->fit.model); }

std::string Model::SpinsCsv() const { return SpinsAsCsv(state_->fit.model); }

}  // namespace boltzlab
