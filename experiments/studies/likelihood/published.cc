#include <algorithm>

#include "experiments/studies/likelihood/likelihood.h"

namespace boltzlab::likelihood {

// Each is the better of HCLT (Liu and Van den Broeck, 2021) and the six methods in Geh (2022). That
// of MNIST is of Salakhutdinov and Murray's (2008) RBM, with their ln Z.
std::span<const KnownSet> KnownSets() {
  static const std::vector<KnownSet> sets = {{"nltcs", 16, -5.99},
                                             {"msnbc", 17, -6.04},
                                             {"kdd", 64, -2.11},
                                             {"plants", 69, -12.81},
                                             {"baudio"},
                                             {"jester", 100, -51.29},
                                             {"bnetflix"},
                                             {"accidents"},
                                             {"tretail", 135, -10.72},
                                             {"pumsb_star"},
                                             {"dna", 180, -79.06},
                                             {"kosarek", 190, -10.52},
                                             {"msweb", 294, -9.71},
                                             {"book", 500, -33.41},
                                             {"tmovie", 500, -50.82},
                                             {"cwebkb", 839, -151.80},
                                             {"cr52", 889, -84.59},
                                             {"c20ng", 910, -152.34},
                                             {"bbc", 1058, -248.34},
                                             {"ad", 1556, -15.50},
                                             {"mnist", 784, -86.35, false}};
  return sets;
}

KnownSet SetNamed(std::string_view name) {
  const auto found = std::ranges::find(KnownSets(), name, &KnownSet::name);
  return found != KnownSets().end() ? *found : KnownSet{name};
}

}  // namespace boltzlab::likelihood
