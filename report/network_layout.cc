#include "report/network_layout.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/fruchterman_reingold.hpp>
#include <boost/graph/topology.hpp>
#include <cmath>
#include <numbers>

namespace boltzlab {
namespace {

// An edge holds the size of its weight.
using SpringGraph =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property, double>;

// Boost divides by the norm of a node's displacement, which is zero for a node at rest.
struct UnitSquare : boost::rectangle_topology<> {
  UnitSquare() : rectangle_topology(0, 0, 1, 1) {}

  static double norm(point_difference_type d) {
    return std::sqrt(d[0] * d[0] + d[1] * d[1] + 1e-18);
  }
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): Boost binds it statically.
  double distance(point_type a, point_type b) const { return norm(difference(a, b)); }
};

// An even spiral, which needs no random numbers.
std::vector<UnitSquare::point_type> Spiral(size_t nodes) {
  std::vector<UnitSquare::point_type> points(nodes);
  for (size_t i = 0; i < nodes; ++i) {
    const double radius = 0.45 * std::sqrt(static_cast<double>(i) / static_cast<double>(nodes));
    const double angle = 2 * std::numbers::pi * std::numbers::phi * static_cast<double>(i);
    points[i][0] = 0.5 + radius * std::cos(angle);
    points[i][1] = 0.5 + radius * std::sin(angle);
  }
  return points;
}

}  // namespace

std::vector<Position> ForceLayout(size_t nodes, std::span<const NetworkLink> links) {
  SpringGraph graph(nodes);
  double total_weight = 0;
  for (const auto& [a, b, weight] : links) {
    boost::add_edge(a, b, std::abs(weight), graph);
    total_weight += std::abs(weight);
  }
  const auto count = static_cast<double>(nodes);
  const double spacing = 0.5 / std::sqrt(count);
  const auto attraction = [&](auto edge, double /*k*/, double distance,
                              const SpringGraph& /*graph*/) {
    return distance * distance / spacing * 0.7 * count * graph[edge] / total_weight;
  };
  // Steep at close range, so that labels stay apart, and a weak pull from afar, so that loose nodes
  // do not line the walls.
  const auto repulsion = [&](size_t /*u*/, size_t /*v*/, double /*k*/, double distance,
                             const SpringGraph& /*graph*/) {
    const double crowding = spacing * spacing / (distance * distance);
    return distance * (crowding * (1 + 4 * crowding * crowding) - 0.6 / count);
  };
  std::vector<UnitSquare::point_type> points = Spiral(nodes);
  std::vector<UnitSquare::point_difference_type> displacements(nodes);
  boost::fruchterman_reingold_force_directed_layout(
      graph, points.data(), UnitSquare(), attraction, repulsion, boost::all_force_pairs(),
      boost::linear_cooling<double>(500, 0.1), displacements.data());

  // No force holds the whole to the centre.
  const auto offset = [&](size_t axis) {
    const auto [low, high] = std::ranges::minmax(points, {}, [=](auto p) { return p[axis]; });
    return 0.5 - (low[axis] + high[axis]) / 2;
  };
  const Position shift = nodes == 0 ? Position() : Position{offset(0), offset(1)};
  std::vector<Position> positions;
  for (const auto& point : points) positions.push_back({point[0] + shift.x, point[1] + shift.y});
  return positions;
}

}  // namespace boltzlab
