#include <algorithm>
#include <utility>

#include "core/analyze/assess.h"
#include "core/analyze/bootstrap.h"
#include "core/base/check.h"
#include "core/base/file.h"
#include "core/io/export.h"
#include "core/workflow/sample.h"
#include "core/workflow/score.h"
#include "report/fit_page.h"
#include "state.h"

namespace boltzlab {

struct Model::State : FitResult {
  // What it was fitted to, and how; for the report.
  std::optional<Data> data;
  FitOptions options;
};

namespace {

FitOptions FitOptionsOf(const Model::Options& given) {
  FitOptions options{.select = given.select,
                     .hidden = given.hidden,
                     .learner = given.learner,
                     .l2 = given.l2,
                     .alpha = given.alpha,
                     .refit = given.refit,
                     .rate = given.rate,
                     .epochs = given.epochs,
                     .bootstrap = given.bootstrap,
                     .seed = given.seed};
  options.gamma = given.gamma.value_or(options.gamma);
  options.rule = given.rule.value_or(options.rule);
  options.folds = given.folds.value_or(options.folds);
  options.candidates = given.candidates.value_or(options.candidates);
  options.batch = given.batch.value_or(options.batch);
  return options;
}

InferenceOptions InferenceOptionsOf(const Model::Inference& given) {
  return {given.seed, given.precision.value_or(InferenceOptions().precision)};
}

const char* MethodName(InferMethod method) {
  return NameOf(method).data();  // NOLINT(bugprone-suspicious-stringview-data-usage): a literal.
}

template <class Work>
auto RunUnder(const Model::Control& control, Work work) {
  Controls controls{.threads = control.threads, .should_stop = control.should_stop};
  if (control.on_progress) {
    controls.on_progress = [&](const StageProgress& progress) {
      control.on_progress({std::string(progress.stage), progress.share, progress.elapsed_s});
    };
  }
  std::invoke_result_t<Work, const Context&> result;
  Context::Run(controls, [&](const Context& context) { result = work(context); });
  return result;
}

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

Model::Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Model Model::Fit(const Data& data) { return Fit(data, {}); }

Model Model::Fit(const Data& data, const Options& options) {
  const FitOptions how = FitOptionsOf(options);
  const auto fit = [&](const Context& context) {
    return FitWithIntervals(context, *data.state_, how);
  };
  return Model(std::make_shared<State>(State{RunUnder(options.control, fit), data, how}));
}

Model Model::Load(const std::string& path) {
  State state;
  state.model = ReadModel(Input::FromFile(path), state.diagnostics);
  return Model(std::make_shared<State>(std::move(state)));
}

void Model::Save(const std::string& path) const { WriteFile(path, ToJson()); }

std::vector<std::string> Model::variables() const { return NamesOf(state_->model.variables); }

size_t Model::hidden() const { return state_->model.machine.hidden(); }

double Model::bias(size_t variable) const {
  const size_t n = state_->model.variables.size();
  Require(variable < n, "Model::bias: variable {} of {}", variable, n);
  return state_->model.machine.biases()[variable];
}

double Model::weight(size_t a, size_t b) const {
  const size_t n = state_->model.variables.size();
  Require(a < n && b < n, "Model::weight: variables {} and {} of {}", a, b, n);
  return state_->model.machine.Weight(a, b);
}

std::vector<double> Model::biases() const {
  const std::span<const double> all = state_->model.machine.biases();
  return {all.begin(), all.end() - static_cast<ptrdiff_t>(hidden())};
}

std::vector<double> Model::weights() const {
  return WeightsInto(state_->model.machine, 0, state_->model.variables.size());
}

std::vector<double> Model::hidden_biases() const {
  const std::span<const double> last = state_->model.machine.biases().last(hidden());
  return {last.begin(), last.end()};
}

std::vector<double> Model::hidden_weights() const {
  return WeightsInto(state_->model.machine, state_->model.variables.size(), hidden());
}

std::vector<Model::Edge> Model::edges() const {
  return EdgesAmong(state_->model, 0, state_->model.variables.size());
}

std::vector<Model::Edge> Model::hidden_edges() const {
  return EdgesAmong(state_->model, state_->model.variables.size(), hidden());
}

bool Model::converged() const { return state_->model.fit && state_->model.fit->converged; }

std::vector<std::string> Model::notices() const { return Notices(state_->diagnostics); }

std::vector<Data::Diagnostic> Model::diagnostics() const { return Published(state_->diagnostics); }

std::string Model::ToJson() const { return boltzlab::ToJson(state_->model); }

std::string Model::EdgesCsv() const { return EdgesAsCsv(state_->model); }

std::string Model::GraphMl() const { return ToGraphMl(state_->model); }

std::string Model::SpinsCsv() const { return SpinsAsCsv(state_->model); }

std::string Model::ReportHtml(const Control& control) const {
  const State& fit = *state_;
  if (!fit.data) throw std::invalid_argument("Model::ReportHtml: a loaded model has no data");
  const Data& data = *fit.data;
  std::vector<std::string> notes = data.notices();
  std::ranges::move(notices(), std::back_inserter(notes));
  return RunUnder(control, [&](const Context& context) {
    const Assessment assessment =
        Assess(context, data.state_->cells, fit.options, fit.model.machine);
    Diagnostics on_the_page;  // It says so where a figure is missing.
    return FitPage(context, {fit.model, assessment, fit.options.bootstrap, notes}, on_the_page);
  });
}

Data Model::Read(const std::string& path) const { return ReadWith(path, {}); }

Data Model::ReadWith(const std::string& path, const Data::Options& options) const {
  return Data(std::make_shared<Data::State>(Data::State{
      ReadFor(state_->model, Input::FromFile(path), ReadOptionsOf(options), options.coded)}));
}

Model::Score Model::Evaluate(const Data& data, uint64_t seed) const {
  return EvaluateWith(data, {.seed = seed});
}

Model::Score Model::EvaluateWith(const Data& data, const Inference& options) const {
  const std::vector<Variable>& theirs = data.state_->variables;
  const auto agree = [](const Variable& a, const Variable& b) {
    return a.name == b.name && (!a.coding || !b.coding || a.coding == b.coding);
  };
  Require(std::ranges::equal(state_->model.variables, theirs, agree),
          "Model::Evaluate: the data has other variables or codings; read it with Model::Read");
  const Likelihood score = RunUnder(options.control, [&](const Context& context) {
    return ScoreRows(context, state_->model.machine, data.state_->cells,
                     InferenceOptionsOf(options))
        .likelihood;
  });
  return {score.mean,          score.error,         score.exact,
          score.converged,     score.log_z,         score.rows_se,
          score.log_z_forward, score.log_z_reverse, MethodName(score.method)};
}

Data Model::Sample(size_t rows, uint64_t seed) const {
  return SampleWith(rows, {.seed = seed}).rows;
}

Model::Samples Model::SampleWith(size_t rows, const Inference& options) const {
  Require(rows > 0 && rows <= Limits().rows, "Model::Sample: {} rows, not 1 to {}", rows,
          Limits().rows);
  const NamedModel& model = state_->model;
  Data::State drawn{{model.variables, {BitMatrix(0, model.variables.size())}}};
  const SampleResult result = RunUnder(options.control, [&](const Context& context) {
    return SampleRows(context, model.machine, rows, InferenceOptionsOf(options),
                      [&](const BitMatrix& block) { drawn.cells.values.Append(block.view()); });
  });
  drawn.diagnostics = result.diagnostics;
  return {Data(std::make_shared<Data::State>(std::move(drawn))), result.exact, result.converged,
          MethodName(result.method)};
}

}  // namespace boltzlab
