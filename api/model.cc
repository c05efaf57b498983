// A model's file and its parameters.
#include <utility>

#include "core/base/check.h"
#include "core/io/export.h"
#include "core/io/model_formats.h"
#include "state.h"

namespace boltzlab {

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

Model::Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Model Model::Load(const std::string& path) {
  return State::Of(services::ReadFitted(Input::FromFile(path)));
}

Model Model::FromJson(const std::string& text) {
  return State::Of(services::ReadFitted(Input::FromBytes("the model", text)));
}

Model Model::FromIsing(const std::vector<double>& fields, const std::vector<Edge>& couplings) {
  std::vector<Coefficient> entries;
  for (const Edge& edge : couplings) entries.push_back({edge.a, edge.b, edge.weight});
  return State::Of({{{IsingModel(std::vector<std::string>(fields.size()), fields, entries, 0)}}});
}

void Model::Save(const std::string& path) const {
  Perform("save", {.model = state_, .file = path}, Control());
}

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

std::string Model::check() const { return VerdictOf(state_->fit.model); }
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
