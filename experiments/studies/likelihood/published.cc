#include <algorithm>

#include "experiments/studies/likelihood/likelihood.h"

namespace boltzlab::likelihood {

// The best figures of any kind of model that we could read. The letters name their sources:
//   P  Peharz et al., UAI 2019, PMLR 115, Table 1. Its VAE has -146.9 for c20ng as well as for
//      cwebkb, which looks like a copying error, so the first is left out.
//   W  Watson et al., AISTATS 2023, PMLR 206, Table 1.
//   S  Selvam et al., the same volume, Table 1.
//   D  Di Mauro et al., UAI 2021, PMLR 161, Table 7 of the supplement.
//   G  Geh, Scalable Learning of Probabilistic Circuits, MSc thesis, 2022: the best of six methods.
// That of MNIST is of Salakhutdinov and Murray's (2008) RBM, with their ln Z.
std::span<const KnownSet> KnownSets() {
  static const std::vector<KnownSet> sets = {
      {"nltcs", 16, 3236, -5.99},    // P: VAE
      {"msnbc", 17, 58265, -6.03},   // P: OBMM
      {"kdd", 64, 34955, -2.07},     // P: MADE
      {"plants", 69, 3482, -11.99},  // D: XCNet ensemble
      {"baudio"},
      {"jester", 100, 4116, -51.29},  // G
      {"bnetflix"},
      {"accidents"},
      {"tretail", 135, 4408, -10.72},  // G
      {"pumsb_star"},
      {"dna", 180, 1186, -79.05},      // S: HCLT
      {"kosarek", 190, 6675, -10.52},  // G
      {"msweb", 294, 5000, -9.59},     // P: MADE
      {"book", 500, 1739, -33.19},     // P: VAE
      {"tmovie", 500, 591, -47.43},    // P: VAE
      {"cwebkb", 839, 838, -146.9},    // P: VAE
      {"cr52", 889, 1540, -81.17},     // W: CMCLT
      {"c20ng", 910, 3764, -148.17},   // W: CMCLT
      {"bbc", 1058, 330, -237.42},     // D: bagged cutset networks
      {"ad", 1556, 491, -13.45},       // D: EXPC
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
