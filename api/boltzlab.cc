#include "boltzlab/boltzlab.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/check.h"
#include "core/base/file.h"
#include "core/infer/likelihood.h"
#include "core/infer/sampling.h"
#include "core/io/model_file.h"
#include "core/io/read.h"
#include "core/io/value.h"
#include "core/workflow/cautions.h"
#include "core/workflow/fit.h"

namespace boltzlab {

struct Data::State : DataTable {};

struct Model::State : NamedModel {
  std::vector<std::string> notices;
};

Data::Data(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Data Data::Read(const std::string& path) { return Read(path, {}); }

Data Data::Read(const std::string& path, const Options& options) {
  const ReadOptions how{.columns = options.columns,
                        .drop = options.drop,
                        .transpose = options.transpose,
                        .threshold = options.threshold};
  return Data(std::make_shared<State>(State{ReadData(Input::FromFile(path), how)}));
}

Data::Data(const std::vector<std::string>& variables,
           const std::vector<std::optional<bool>>& cells) {
  const size_t n = variables.size();
  Require(n > 0 && n <= Limits().variables && !cells.empty() && cells.size() % n == 0,
          "Data: {} cells do not make rows of {} variables", cells.size(), n);
  State state;
  std::set<std::string> seen;
  for (const std::string& name : variables) {
    Require(!name.empty() && name == CleanText(name) && seen.insert(name).second,
            "Data: the name '{}' is empty, padded, repeated or not UTF-8", name);
    state.variables.push_back({name});
  }
  Observations& table = state.cells;
  table.values = BitMatrix(cells.size() / n, n);
  for (size_t i = 0; i < cells.size(); ++i) {
    table.values.Set(i / n, i % n, cells[i].value_or(false));
    if (cells[i].has_value()) continue;
    if (table.complete()) table.missing = BitMatrix(table.rows(), n);
    table.missing.Set(i / n, i % n, true);
  }
  state_ = std::make_shared<State>(std::move(state));
}

std::vector<std::string> Data::variables() const { return NamesOf(state_->variables); }

size_t Data::rows() const { return state_->cells.rows(); }

std::optional<bool> Data::at(size_t row, size_t variable) const {
  const Observations& cells = state_->cells;
  Require(row < cells.rows() && variable < cells.columns(), "Data::at: cell ({}, {}) of {} x {}",
          row, variable, cells.rows(), cells.columns());
  if (cells.IsMissing(row, variable)) return std::nullopt;
  return cells.values.Get(row, variable);
}

std::vector<std::string> Data::notices() const { return state_->notices; }

Model::Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Model Model::Fit(const Data& data) { return Fit(data, {}); }

Model Model::Fit(const Data& data, const Options& options) {
  FitOptions how{.hidden = options.hidden,
                 .learner = LearnerNamed(options.learner),
                 .l2 = options.l2,
                 .alpha = options.alpha};
  if (!options.select.empty()) how.selector = SelectorNamed(options.select);
  const DataTable& table = *data.state_;
  const Fitted fit = FitModel(Kernels::Best(), table.cells, how, Rng(options.seed));
  State state{{table.variables, fit.machine}};
  for (const auto& lines : {UnusedOptions(how, table.variables.size()),
                            Cautions(table, PairTables(Kernels::Best(), table.cells)),
                            DescribeFit(fit, how, table.cells)}) {
    state.notices.insert(state.notices.end(), lines.begin(), lines.end());
  }
  return Model(std::make_shared<State>(std::move(state)));
}

Model Model::Load(const std::string& path) {
  std::vector<std::string> notices;
  NamedModel model = ReadModel(Input::FromFile(path), notices);
  return Model(std::make_shared<State>(State{std::move(model), notices}));
}

void Model::Save(const std::string& path) const { WriteFile(path, ToJson(*state_)); }

std::vector<std::string> Model::variables() const { return NamesOf(state_->variables); }

double Model::bias(size_t variable) const {
  const size_t n = state_->variables.size();
  Require(variable < n, "Model::bias: variable {} of {}", variable, n);
  return state_->machine.biases()[variable];
}

double Model::weight(size_t a, size_t b) const {
  const size_t n = state_->variables.size();
  Require(a < n && b < n, "Model::weight: variables {} and {} of {}", a, b, n);
  return state_->machine.Weight(a, b);
}

std::vector<std::string> Model::notices() const { return state_->notices; }

Data Model::Read(const std::string& path) const {
  return Data(std::make_shared<Data::State>(
      Data::State{ReadData(Input::FromFile(path), {.expected = state_->variables})}));
}

Model::Score Model::Evaluate(const Data& data, uint64_t seed) const {
  const std::vector<Variable>& theirs = data.state_->variables;
  const auto agree = [](const Variable& a, const Variable& b) {
    return a.name == b.name && (!a.coding || !b.coding || a.coding == b.coding);
  };
  Require(std::ranges::equal(state_->variables, theirs, agree),
          "Model::Evaluate: the data has other variables or codings; read it with Model::Read");
  const Likelihood score =
      LogLikelihood(Kernels::Best(), state_->machine, data.state_->cells, {}, Rng(seed));
  return {score.mean, score.error};
}

Data Model::Sample(size_t rows, uint64_t seed) const {
  Require(rows > 0 && rows <= Limits().rows, "Model::Sample: {} rows, not 1 to {}", rows,
          Limits().rows);
  Samples samples = boltzlab::Sample(Kernels::Best(), state_->machine, rows, {}, Rng(seed).Fork(0));
  Data::State state{{state_->variables, {std::move(samples.rows)}}};
  if (!samples.converged)
    state.notices = {"the annealed runs disagree: modes may have the wrong shares"};
  return Data(std::make_shared<Data::State>(std::move(state)));
}

}  // namespace boltzlab
