// The identities, propositions and lemmas of Zhao et al., checked by number on random
// distributions.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_THEORY_THEORY_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_THEORY_THEORY_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/kernels/kernels.h"
#include "experiments/studies/study.h"

namespace boltzlab::theory {

Study MakeStudy();

inline constexpr size_t kOrder = 2;  // Of the mixed coordinates.
inline constexpr double kPaperAlpha = 0.05;

// A statement that holds exactly, so that any error beyond rounding refutes it.
struct Identity {
  const char* id;
  const char* place;
  const char* statement;
  const char* error_means;
  double tolerance;
  // On one random distribution over that many variables.
  double (*error)(const Kernels& kernels, size_t variables, Rng rng);
};

std::span<const Identity> Identities();

// A Jeffreys draw mixed with a tenth of the uniform distribution, which keeps finite differences
// and inverses accurate.
std::vector<double> DrawInteriorDistribution(size_t variables, Rng& rng);

// The chain of Proposition 4.3, along a run on a random target with every edge among the units.
std::vector<double> ProjectionChain(const Kernels& kernels, size_t visible, size_t iterations,
                                    Rng rng);

std::vector<Claim> Claims(const Results& results);
std::vector<Block> Headline(const Results& results);
Section ReportSection(const Results& results);

}  // namespace boltzlab::theory

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_THEORY_THEORY_H_
