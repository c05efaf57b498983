#include <algorithm>

#include "experiments/studies/likelihood/likelihood.h"

namespace boltzlab::likelihood {

// Each is the better of HCLT (Liu and Van den Broeck, 2021) and the six methods in Geh (2022). That
// of MNIST is of Salakhutdinov and Murray's (2008) RBM, with their ln Z.
std::span<const KnownSet> KnownSets() {
  static const std::vector<KnownSet> sets = {{"nltcs", 16, 3236, -5.99},
                                             {"msnbc", 17, 58265, -6.04},
                                             {"kdd", 64, 34955, -2.11},
                                             {"plants", 69, 3482, -12.81},
                                             {"baudio"},
                                             {"jester", 100, 4116, -51.29},
                                             {"bnetflix"},
                                             {"accidents"},
                                             {"tretail", 135, 4408, -10.72},
                                             {"pumsb_star"},
                                             {"dna", 180, 1186, -79.06},
                                             {"kosarek", 190, 6675, -10.52},
                                             {"msweb", 294, 5000, -9.71},
                                             {"book", 500, 1739, -33.41},
                                             {"tmovie", 500, 591, -50.82},
                                             {"cwebkb", 839, 838, -151.80},
                                             {"cr52", 889, 1540, -84.59},
                                             {"c20ng", 910, 3764, -152.34},
                                             {"bbc", 1058, 330, -248.34},
                                             {"ad", 1556, 491, -15.50},
                                             {"mnist", 784, 10000, -86.35, false}};
  return sets;
}

KnownSet SetNamed(std::string_view name) {
  const auto found = std::ranges::find(KnownSets(), name, &KnownSet::name);
  return found != KnownSets().end() ? *found : KnownSet{name};
}

std::optional<double> PublishedFor(std::string_view name, size_t test_rows, size_t variables) {
  const KnownSet set = SetNamed(name);
  return set.test_rows == test_rows && set.variables == variables ? set.published : std::nullopt;
}

}  // namespace boltzlab::likelihood
