// CIF layer by layer, as Zhao et al. propose in section VI. The confidence of an edge between two
// layers is that of confidence.h, with the hidden units' drawn states taken as data.
#ifndef BOLTZLAB_CORE_SELECT_LAYER_EDGES_H_
#define BOLTZLAB_CORE_SELECT_LAYER_EDGES_H_

#include "core/learn/pretraining.h"

namespace boltzlab {

// Those that Algorithm 1 keeps. The hidden units were fitted to the same rows, so `alpha` sets a
// threshold and bounds no rate of errors.
EdgeChooser SignificantLayerEdges(double alpha);

// The most confident `share` of each layer's edges.
EdgeChooser ConfidentLayerEdges(double share);

// The first `share` of `edges`, to the nearest whole number.
std::vector<Edge> FirstShare(std::vector<Edge> edges, double share);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_LAYER_EDGES_H_
