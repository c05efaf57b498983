#include "experiments/harness/forecast.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <tuple>

#include "core/base/math.h"
#include "core/base/text.h"

namespace boltzlab {
namespace {

struct TaskKind {
  double declared = 0;  // Of its tasks that were timed.
  double measured = 0;
  double timed = 0;
};

// From the narrowest to the widest: its family, its study with its last step, its
// study, and all tasks.
std::array<std::string, 4> KindsOf(const Node& node) {
  const std::string name = TaskFamily(node.name);
  return {name, node.study() + ":" + name.substr(name.rfind('/') + 1), node.study() + ":", ""};
}

class Forecaster {
 public:
  Forecaster(const Graph& graph, const std::vector<bool>& pending,
             const std::function<double(size_t)>& time)
      : graph_(graph), time_(time), untimed_(pending), kinds_of_(graph.nodes.size()) {
    forecast_.seconds.resize(graph.nodes.size());
    for (size_t i = 0; i < graph.nodes.size(); ++i) {
      if (!pending[i]) continue;
      for (const std::string& kind : KindsOf(graph.nodes[i])) kinds_of_[i].push_back(&kinds_[kind]);
    }
  }

  Forecast Run() {
    constexpr size_t kMostTrials = 300;
    for (size_t trial = 0; trial < kMostTrials; ++trial) {
      const double budget = std::clamp(Predict() / 50, 1.0, 20.0);
      const std::optional<size_t> next = Choose(std::min(budget / 8, budget - forecast_.spent_s));
      if (!next) break;
      Time(*next);
    }
    Predict();
    return std::move(forecast_);
  }

 private:
  // Returns the total.
  double Predict() {
    for (size_t i = 0; i < graph_.nodes.size(); ++i) {
      if (!untimed_[i]) continue;
      // Trivial tasks say nothing of one that is far larger.
      const auto known = std::ranges::find_if(kinds_of_[i], [&](const TaskKind* kind) {
        return kind->declared > graph_.nodes[i].cost / 1000;
      });
      const double scale =
          known == kinds_of_[i].end() ? 1 : (*known)->measured / (*known)->declared;
      forecast_.seconds[i] = scale * graph_.nodes[i].cost;
    }
    return std::reduce(forecast_.seconds.begin(), forecast_.seconds.end());
  }

  // Of the kind that has the most time in doubt, the largest task that takes `most_s` at most with
  // its inputs.
  std::optional<size_t> Choose(double most_s) const {
    std::map<const TaskKind*, double> doubts;
    std::vector<double> with_inputs(graph_.nodes.size());
    const double mean_s = std::reduce(forecast_.seconds.begin(), forecast_.seconds.end()) /
                          static_cast<double>(graph_.nodes.size());
    for (size_t i = 0; i < graph_.nodes.size(); ++i) {
      if (!untimed_[i]) continue;
      const std::vector<TaskKind*>& kinds = kinds_of_[i];
      // A study, or a step of one, that has not been timed may be far from its declared cost.
      const bool new_study = kinds[2]->timed == 0;
      const bool new_step = !new_study && kinds[1]->timed == 0;
      const double novelty = new_study ? 1000 : new_step ? 30 : 1;
      // A new step is scaled by its study's others, so a small forecast is no reason to skip it.
      const double least_s = new_step ? std::max(graph_.nodes[i].cost, mean_s) : 0;
      doubts[kinds[0]] +=
          novelty * std::max(forecast_.seconds[i], least_s) / Square(1 + kinds[0]->timed);
      with_inputs[i] = forecast_.seconds[i];
      for (const size_t input : graph_.nodes[i].inputs) with_inputs[i] += with_inputs[input];
    }
    // The key breaks ties as if by lot, since the first of a kind is often its simplest.
    const auto rank = [&](size_t i) {
      return std::tie(doubts.at(kinds_of_[i][0]), graph_.nodes[i].cost, graph_.nodes[i].key);
    };
    std::optional<size_t> best;
    for (size_t i = 0; i < graph_.nodes.size(); ++i) {
      if (untimed_[i] && with_inputs[i] <= most_s && (!best || rank(i) > rank(*best))) best = i;
    }
    return best;
  }

  void Time(size_t node) {
    if (!untimed_[node]) return;
    untimed_[node] = false;
    for (const size_t input : graph_.nodes[node].inputs) Time(input);
    const double seconds = forecast_.seconds[node] = time_(node);
    forecast_.spent_s += seconds;
    ++forecast_.timed;
    for (TaskKind* kind : kinds_of_[node]) {
      kind->declared += graph_.nodes[node].cost;
      kind->measured += seconds;
      ++kind->timed;
    }
  }

  const Graph& graph_;
  const std::function<double(size_t)>& time_;
  std::vector<bool> untimed_;
  std::map<std::string, TaskKind> kinds_;
  std::vector<std::vector<TaskKind*>> kinds_of_;  // By node.
  Forecast forecast_;
};

}  // namespace

std::string TaskFamily(const std::string& task) {
  std::vector<std::string> parts = Split(task, '/');
  for (std::string& part : parts) {
    const size_t number = part.find_last_not_of("0123456789.") + 1;
    if (number < part.size()) part = part.substr(0, number) + "*";
  }
  return Join(parts, "/");
}

Forecast ForecastRun(const Graph& graph, const std::vector<bool>& pending,
                     const std::function<double(size_t node)>& time) {
  return Forecaster(graph, pending, time).Run();
}

}  // namespace boltzlab
