// Where the nodes of a network picture and their labels go.
#ifndef BOLTZLAB_REPORT_NODE_PLACES_H_
#define BOLTZLAB_REPORT_NODE_PLACES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "report/canvas.h"

namespace boltzlab {

inline constexpr double kNodeRadius = 8;
inline constexpr double kNodeTextSize = 12;

struct NetworkLink {
  uint32_t a = 0;
  uint32_t b = 0;
  double weight = 0;
};

// Positions in the unit square, by the springs of Fruchterman and Reingold (1991). A link pulls by
// the size of its weight, which must not be zero. The same graph always gives the same positions.
std::vector<Position> ForceLayout(size_t nodes, std::span<const NetworkLink> links);

struct NodePlace {
  Box node;
  Box label;
};

// No two of the boxes overlap, and together they start at (0, 0). They are about `width` wide, or
// more if they need it. Nodes without links stand in rows below the rest.
std::vector<NodePlace> PlaceNodes(std::span<const double> label_widths,
                                  std::span<const NetworkLink> links, double width);

Box BoundsOf(std::span<const NodePlace> places);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_NODE_PLACES_H_
