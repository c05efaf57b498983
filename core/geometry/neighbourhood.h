// How much of the distance to a near neighbour a choice of coordinates keeps, on average: the
// quantity that Proposition 3.1 of Zhao et al. maximises. Neighbours d lie on the ellipsoid
// d'Gd = 1, and only their second moments E[dd'] matter.
#ifndef BOLTZLAB_CORE_GEOMETRY_NEIGHBOURHOOD_H_
#define BOLTZLAB_CORE_GEOMETRY_NEIGHBOURHOOD_H_

#include <cstddef>
#include <span>

#include "core/geometry/fisher.h"
#include "core/geometry/matrix.h"

namespace boltzlab {

// E[dd'] for neighbours uniform in the Fisher metric: G^-1 over the dimension.
SquareMatrix FisherUniformMoments(const SquareMatrix& fisher);

// E[dd'] for neighbours uniform in the ellipsoid's Euclidean surface area, by quadrature.
SquareMatrix SurfaceUniformMoments(const SquareMatrix& fisher);

// E[d_I' ((G^-1)_II)^-1 d_I]: the squared distance, in their own metric, between the images of two
// points when only the coordinates I are seen. `inverse_fisher` is G^-1.
double KeptByProjection(const SquareMatrix& inverse_fisher, const SquareMatrix& moments,
                        std::span<const size_t> kept);

// E[d_I' G_II d_I], as in the paper's Appendix D. It can exceed the whole distance.
double KeptByTruncation(const SquareMatrix& fisher, const SquareMatrix& moments,
                        std::span<const size_t> kept);

// Shares of the squared distance that projections keep, for neighbours uniform in surface area.
struct KeptShares {
  double tailored = 0;  // By the eta block of the mixed coordinates.
  double best = 0;      // By the best of all submanifolds with as many dimensions.
};

// Near a point a submanifold is its tangent space, and by Ky Fan's maximum principle none keeps
// more than that of the principal axes with the largest shares.
KeptShares KeptBySubmanifolds(const MixedSpectrum& spectrum);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_GEOMETRY_NEIGHBOURHOOD_H_
