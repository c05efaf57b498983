// How a study declares its work. A task is a plain function
//
//   Result Function(TaskContext context, const Parameters& parameters, const Input&... inputs);
//
// It cannot capture anything, so its name, parameters and inputs are all that it knows, and a key
// made of those is sure to change whenever the result would. Keep counts of replicates out of the
// parameters, and raising them will compute only the new ones.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_PLAN_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_PLAN_H_

#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "experiments/harness/codec.h"
#include "experiments/harness/graph.h"
#include "experiments/harness/table.h"

namespace boltzlab {

// A result that will exist. As an input, a Task<T> arrives as a T and a vector of them as a vector.
template <class T>
struct Task {
  size_t node = 0;
};

// The study that the tasks and tables of variants are filed under.
inline constexpr const char* kVariantsStudy = "robustness";

inline std::string VariantTable(const std::string& table) { return kVariantsStudy + ("_" + table); }

class Plan {
 public:
  // `environment` is all else that results depend on: the code and the family of kernels.
  Plan(uint64_t seed, std::string environment) : environment_(std::move(environment)) {
    graph_.seed = seed;
  }

  template <class Result, class Parameters, class... Values, class... Handles>
  Task<Result> Add(TaskInfo info,
                   Result (*function)(TaskContext, const Parameters&, const Values&...),
                   const std::type_identity_t<Parameters>& parameters, const Handles&... inputs) {
    Node node{std::move(info)};
    (List(inputs, node.inputs), ...);
    node.run = [=](TaskContext context, [[maybe_unused]] Bytes bytes) {
      // Braces, so that the inputs are taken in order.
      const std::tuple<Values...> values{Take(inputs, bytes)...};
      const auto call = [&](const Values&... v) { return function(context, parameters, v...); };
      return Encode(std::apply(call, values));
    };
    return {Insert(std::move(node), Encode(parameters))};
  }

  // A value from outside, which `digest` identifies.
  template <class T>
  Task<T> Constant(std::string name, const std::string& digest, const T& value) {
    Node node{{.name = std::move(name), .cost = 0}};
    node.constant = Encode(value);
    return {Insert(std::move(node), digest)};
  }

  // Makes the rows of `parts`, in order, the run's table `name`.
  void Output(const std::string& study, const std::string& name,
              const std::vector<Task<Table>>& parts);

  // Lets `plan` add a study's tasks once more, under other settings. A task that those leave
  // unchanged is shared. Its outputs gather in VariantTable(name), under a first column `setting`.
  void AddVariant(const std::string& name, const std::function<void()>& plan);
  // Call it after the last variant.
  void OutputVariants();

  const Graph& graph() const { return graph_; }

 private:
  using Bytes = std::span<const std::string* const>;

  template <class T>
  static void List(Task<T> task, std::vector<size_t>& nodes) {
    nodes.push_back(task.node);
  }
  template <class T>
  static void List(const std::vector<Task<T>>& tasks, std::vector<size_t>& nodes) {
    for (const Task<T> task : tasks) nodes.push_back(task.node);
  }

  template <class T>
  static T Take(Task<T> /*task*/, Bytes& bytes) {
    return Decode<T>(*std::exchange(bytes, bytes.subspan(1)).front());
  }
  template <class T>
  static std::vector<T> Take(const std::vector<Task<T>>& tasks, Bytes& bytes) {
    std::vector<T> values;
    for (const Task<T> task : tasks) values.push_back(Take(task, bytes));
    return values;
  }

  size_t Insert(Node node, const std::string& parameters);

  std::string environment_;
  Graph graph_;
  std::set<std::string> names_;
  std::map<std::string, size_t> nodes_by_key_;
  std::string variant_;  // That which is being added, if any.
  std::map<std::string, std::vector<Task<Table>>> variant_parts_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_PLAN_H_
