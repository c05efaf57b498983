// Places the nodes of a weighted graph by the springs of Fruchterman and Reingold (1991).
#ifndef BOLTZLAB_REPORT_NETWORK_LAYOUT_H_
#define BOLTZLAB_REPORT_NETWORK_LAYOUT_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "report/canvas.h"

namespace boltzlab {

struct NetworkLink {
  uint32_t a = 0;
  uint32_t b = 0;
  double weight = 0;
};

// In the unit square. A link pulls by the size of its weight, which must not be zero. The same
// graph always gives the same positions.
std::vector<Position> ForceLayout(size_t nodes, std::span<const NetworkLink> links);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_NETWORK_LAYOUT_H_
