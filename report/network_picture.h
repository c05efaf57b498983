// Weighted graphs as a picture. The same graphs always give the same picture.
#ifndef BOLTZLAB_REPORT_NETWORK_PICTURE_H_
#define BOLTZLAB_REPORT_NETWORK_PICTURE_H_

#include <span>
#include <string>
#include <vector>

#include "core/model/machine.h"
#include "report/document.h"
#include "report/node_places.h"

namespace boltzlab {

struct NetworkPanel {
  std::string title;  // Empty for one that stands alone.
  std::vector<NetworkLink> links;
};

struct NetworkNodes {
  std::vector<std::string> names;        // Of the variables.
  std::vector<std::string> communities;  // Of each variable, with "" for none; or empty.
  size_t hidden = 0;                     // Units, numbered after the variables.
};

// The edges whose weight is not zero, the strongest first.
std::vector<NetworkLink> LinksOf(const BoltzmannMachine& machine);

// A panel for each network, with one layout and one scale of widths. Of networks too large to read
// it draws the strongest part, and says so.
Picture DrawNetworks(const NetworkNodes& nodes, std::span<const NetworkPanel> networks);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_NETWORK_PICTURE_H_
