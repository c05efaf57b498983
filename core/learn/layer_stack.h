// A deep machine in centred coordinates (Montavon and Mueller, 2012): a unit's field is its bias
// plus its weights times its neighbours' distances from their offsets. With the offsets at the
// units' means, a step in the weights leaves the mean fields alone.
#ifndef BOLTZLAB_CORE_LEARN_LAYER_STACK_H_
#define BOLTZLAB_CORE_LEARN_LAYER_STACK_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/kernels/layout.h"
#include "core/model/machine.h"

namespace boltzlab {

struct LayerStack {
  struct Layer {
    std::vector<float> bias;
    std::vector<float> offset;
    // Multiplies the input from its neighbours. In pre-training, 2 stands in for a layer that is
    // not there yet.
    float gain = 1;

    size_t size() const { return bias.size(); }
  };

  // From a layer's units, as rows, to those of the next.
  struct Connection {
    Padded<float> weights;
    Padded<float> edges;  // 1 for an edge and 0 elsewhere; no rows if every pair has one.

    const Padded<float>* mask() const { return edges.rows() > 0 ? &edges : nullptr; }
    // The edges number the lower layer's units from 0, and the upper one's after them.
    void Keep(std::span<const Edge> kept);
  };

  // The same distribution as `machine`, which has layers. Hidden units get offsets of 1/2.
  static LayerStack Of(const BoltzmannMachine& machine, std::span<const double> visible_means);
  // The same distribution, if all gains are 1.
  BoltzmannMachine Machine() const;

  // The fields of layer `l`, over its gain, when all its neighbours are off.
  std::vector<float> RestingFields(size_t l) const;
  // Moves the offsets of layer `l`, and its neighbours' biases so that no field changes.
  void Recentre(size_t l, std::span<const float> shift);

  std::vector<Layer> layers;  // The visible one first.
  std::vector<Connection> connections;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_LAYER_STACK_H_
