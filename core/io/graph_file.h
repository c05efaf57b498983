// A graph that a person gives, by the names of its variables. docs/fitting.md gives the rules.
#ifndef BOLTZLAB_CORE_IO_GRAPH_FILE_H_
#define BOLTZLAB_CORE_IO_GRAPH_FILE_H_

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/base/diagnostic.h"
#include "core/data/data_table.h"
#include "core/data/edge.h"
#include "core/io/input.h"

namespace boltzlab {

// Sorted, with repeats and reversed pairs as one edge. Throws InputError for a name that no
// variable has, and for a variable paired with itself.
std::vector<Edge> EdgesNamed(std::span<const std::pair<std::string, std::string>> pairs,
                             std::span<const Variable> variables);

// The same from a list of pairs or an adjacency matrix, as delimited text. It adds a notice of how
// the file was understood.
std::vector<Edge> ReadGraph(Input input, std::span<const Variable> variables,
                            Diagnostics& diagnostics, const std::string& encoding = "");

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_GRAPH_FILE_H_
