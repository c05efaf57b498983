#include "core/analyze/paths.h"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <boost/range/iterator_range.hpp>
#include <cmath>

#include "core/base/math.h"

namespace boltzlab {
namespace {

struct Arc {
  double length = 0;
};
using PathGraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Arc>;

PathGraph GraphOf(const BoltzmannMachine& machine) {
  std::vector<std::pair<size_t, size_t>> ends;
  std::vector<Arc> arcs;
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    const double length = 1 / std::abs(machine.weights()[e++]);
    if (std::isinf(length)) continue;
    ends.insert(ends.end(), {{a, b}, {b, a}});
    arcs.insert(arcs.end(), 2, {length});
  }
  return {boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), arcs.begin(),
          machine.units()};
}

// The shortest paths from one source after another, counted as by Brandes (2001). Boost's own count
// takes two paths for tied only if their lengths round alike.
class PathCounter {
 public:
  explicit PathCounter(const PathGraph& graph)
      : graph_(graph), distances_(num_vertices(graph)), places_(num_vertices(graph)) {}

  void StartFrom(size_t source) {
    order_.clear();
    const auto record =
        boost::write_property(boost::typed_identity_property_map<size_t>(),
                              std::back_inserter(order_), boost::on_examine_vertex());
    boost::dijkstra_shortest_paths_no_color_map(graph_, source,
                                                boost::weight_map(get(&Arc::length, graph_))
                                                    .distance_map(distances_.data())
                                                    .visitor(boost::make_dijkstra_visitor(record)));
    for (size_t place = 0; place < order_.size(); ++place) places_[order_[place]] = place;
  }

  // The source's component.
  const std::vector<size_t>& reached() const { return order_; }

  // Within the source's component.
  double Closeness() const {
    double sum = 0;
    for (const size_t unit : order_) sum += distances_[unit];
    return sum > 0 ? 1 / sum : 0;
  }

  // Each pair is seen from both of its ends, so it counts half.
  void AddBetweenness(std::vector<double>& betweenness) {
    paths_.assign(order_.size(), 0);
    beyond_.assign(order_.size(), 0);
    paths_[0] = 1;
    for (size_t place = 1; place < order_.size(); ++place)
      ForEachBefore(place, [&](size_t before) { paths_[place] += paths_[before]; });
    for (size_t place = order_.size() - 1; place > 0; --place) {
      ForEachBefore(place, [&](size_t before) {
        beyond_[before] += paths_[before] / paths_[place] * (1 + beyond_[place]);
      });
      betweenness[order_[place]] += beyond_[place] / 2;
    }
  }

 private:
  // Visits the places of the last steps of the shortest paths to a place.
  template <class Visit>
  void ForEachBefore(size_t place, Visit visit) const {
    constexpr double kTie = 1e-10;  // As in igraph, which qgraph calls.
    const size_t unit = order_[place];
    for (const auto arc : boost::make_iterator_range(out_edges(unit, graph_))) {
      const size_t other = target(arc, graph_);
      if (distances_[other] + graph_[arc].length <= distances_[unit] * (1 + kTie) &&
          places_[other] < place)
        visit(places_[other]);
    }
  }

  const PathGraph& graph_;
  std::vector<double> distances_;
  std::vector<size_t> order_;   // The units that are reached, the nearest first.
  std::vector<size_t> places_;  // Of those units, in that order.
  std::vector<double> paths_;   // By place: the shortest paths to it.
  std::vector<double> beyond_;  // By place: the units whose paths run through it.
};

}  // namespace

PathIndices FollowShortestPaths(const Context& context, const BoltzmannMachine& machine) {
  const size_t n = machine.units();
  const PathGraph graph = GraphOf(machine);
  PathIndices indices{std::vector<double>(n), std::vector<double>(n)};
  // The parts depend on the size alone, so the sums do not depend on the threads.
  std::vector<std::vector<double>> parts(std::min<size_t>(DivideUp(n, 128), 64),
                                         std::vector<double>(n));
  std::vector<size_t> component_sizes(n);
  std::vector<size_t> first_units(n);  // Of each unit's component.
  Stage stage(context, "shortest paths", static_cast<double>(n));
  context.ForEach(parts.size(), [&](size_t part) {
    PathCounter counter(graph);
    for (size_t source = part; source < n; source += parts.size()) {
      counter.StartFrom(source);
      indices.closeness[source] = counter.Closeness();
      component_sizes[source] = counter.reached().size();
      first_units[source] = std::ranges::min(counter.reached());
      counter.AddBetweenness(parts[part]);
      stage.Advance();
    }
  });
  for (const std::vector<double>& part : parts) {
    for (size_t i = 0; i < n; ++i) indices.betweenness[i] += part[i];
  }
  const size_t largest = std::ranges::max_element(component_sizes) - component_sizes.begin();
  for (size_t i = 0; i < n; ++i) {
    if (component_sizes[largest] > 1 && first_units[i] != largest) indices.closeness[i] = NAN;
  }
  return indices;
}

}  // namespace boltzlab
