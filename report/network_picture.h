// A weighted graph as a picture. The same graph always gives the same picture.
#ifndef BOLTZLAB_REPORT_NETWORK_PICTURE_H_
#define BOLTZLAB_REPORT_NETWORK_PICTURE_H_

#include <span>
#include <string>

#include "report/document.h"
#include "report/network_layout.h"

namespace boltzlab {

struct NetworkNode {
  std::string name;
  bool square = false;
};

// `links` has the strongest first. Of a graph too large to read it draws the strongest part, and
// the caption says so.
Picture DrawNetwork(std::span<const NetworkNode> nodes, std::span<const NetworkLink> links);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_NETWORK_PICTURE_H_
