// A weighted graph as a picture, laid out by the springs of Fruchterman and Reingold (1991). The
// same graph always gives the same picture.
#ifndef BOLTZLAB_REPORT_NETWORK_PICTURE_H_
#define BOLTZLAB_REPORT_NETWORK_PICTURE_H_

#include <cstdint>
#include <span>
#include <string>

#include "report/document.h"

namespace boltzlab {

struct NetworkNode {
  std::string name;
  bool square = false;
};

struct NetworkLink {
  uint32_t a = 0;
  uint32_t b = 0;
  double weight = 0;
};

// `links` has the strongest first. Of a graph too large to read it draws the strongest part, and
// the caption says so.
Picture DrawNetwork(std::span<const NetworkNode> nodes, std::span<const NetworkLink> links);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_NETWORK_PICTURE_H_
