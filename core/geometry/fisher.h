// Fisher information in theta, eta and mixed coordinates (Zhao et al., Propositions 2.1 to 2.3),
// and the distance that it measures (eq. 2). Rows and columns follow Subsets(n, 1, n), so in mixed
// coordinates the eta block A comes first and the theta block B second.
#ifndef BOLTZLAB_CORE_GEOMETRY_FISHER_H_
#define BOLTZLAB_CORE_GEOMETRY_FISHER_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/geometry/coordinates.h"
#include "core/geometry/matrix.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

// g_IJ = eta[I u J] - eta[I] eta[J].
SquareMatrix FisherOfTheta(const Kernels& kernels, const StateTable& p);

// g^IJ = (-1)^(|I| + |J|) times the sum of 1 / p[K] over all K inside both I and J.
SquareMatrix FisherOfEta(const Kernels& kernels, const StateTable& p);

// diag(A, B): A inverts the low-order block of FisherOfTheta, B the high-order one of FisherOfEta.
SquareMatrix FisherOfMixed(const Kernels& kernels, const StateTable& p, size_t order);

// The eigenvalues of its two blocks, each in rising order.
struct MixedSpectrum {
  std::vector<double> eta;
  std::vector<double> theta;
};

MixedSpectrum SpectrumOfMixed(const Kernels& kernels, const StateTable& p, size_t order);

// The squared distance in mixed coordinates, which is the sum of two orthogonal parts.
struct SplitDistance {
  double eta = 0;
  double theta = 0;

  // The share of the distance, not of its square, that tailoring keeps. All of no distance.
  double KeptShare() const;
};

// Between distributions `a` and `b`, with the metric taken at `at`. It never forms B, which is
// large and, when some p is tiny, too ill-conditioned to invert.
SplitDistance MixedDistance(const Kernels& kernels, const StateTable& a, const StateTable& b,
                            const StateTable& at, size_t order);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_GEOMETRY_FISHER_H_
