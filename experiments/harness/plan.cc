#include "experiments/harness/plan.h"

#include "core/base/check.h"
#include "core/base/text.h"
#include "experiments/harness/digest.h"

namespace boltzlab {
namespace {

// A task costs about 2 KiB of memory and a file in the store.
constexpr size_t kMaxTasks = 500'000;

Table Concatenate(TaskContext /*context*/, const std::string& /*name*/,
                  const std::vector<Table>& parts) {
  Table whole(parts.at(0).columns());
  for (const Table& part : parts) whole.Append(part);
  return whole;
}

Table Labelled(TaskContext /*context*/, const std::string& variant,
               const std::vector<Table>& parts) {
  std::vector<std::string> columns = parts.at(0).columns();
  columns.insert(columns.begin(), "setting");
  Table whole(columns);
  for (const Table& part : parts) {
    for (Table::Row row : part.rows()) {
      row.emplace(row.begin(), variant);
      whole.Add(std::move(row));
    }
  }
  return whole;
}

}  // namespace

void Plan::AddVariant(const std::string& name, const std::function<void()>& plan) {
  variant_ = name;
  plan();
  variant_.clear();
}

void Plan::OutputVariants() {
  for (const auto& [name, parts] : variant_parts_)
    Output(kVariantsStudy, VariantTable(name), parts);
}

void Plan::Output(const std::string& study, const std::string& name,
                  const std::vector<Task<Table>>& parts) {
  if (!variant_.empty()) {
    variant_parts_[name].push_back(Add({study + "/rows/" + name}, Labelled, variant_, parts));
    return;
  }
  const Task<Table> task = Add({study + "/tables/" + name}, Concatenate, name, parts);
  graph_.nodes[task.node].table = name;
}

size_t Plan::Insert(Node node, const std::string& parameters) {
  if (graph_.nodes.size() == kMaxTasks) {
    throw InputError("these settings would need more than {} tasks, each a file; that is the limit",
                     kMaxTasks);
  }
  node.stream = node.name;
  if (!variant_.empty() && node.run) {
    node.name = fmt::format("{}/{}/{}", kVariantsStudy, variant_, node.name);
  }
  // Two tasks with one name would draw the same random numbers.
  Require(names_.insert(node.name).second, "there are two tasks named {}", node.name);
  std::string identity =
      fmt::format("{}\n{}\n{}\n{}", environment_, graph_.seed, node.stream, Sha256(parameters));
  for (const size_t index : node.inputs) {
    const Node& input = graph_.nodes.at(index);
    Require(node.unit.empty() || !input.run || input.unit == node.unit,
            "{} takes {} from outside its unit", node.name, input.name);
    identity += input.key;
  }
  node.key = Sha256(identity);
  const auto [entry, added] = nodes_by_key_.try_emplace(node.key, graph_.nodes.size());
  if (added) graph_.nodes.push_back(std::move(node));
  return entry->second;
}

}  // namespace boltzlab
