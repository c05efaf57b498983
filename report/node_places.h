// Where the nodes of a network picture and their labels go.
#ifndef BOLTZLAB_REPORT_NODE_PLACES_H_
#define BOLTZLAB_REPORT_NODE_PLACES_H_

#include <span>
#include <vector>

#include "report/canvas.h"
#include "report/network_layout.h"

namespace boltzlab {

inline constexpr double kNodeRadius = 8;
inline constexpr double kNodeTextSize = 12;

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
