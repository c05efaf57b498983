#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_DIGEST_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_DIGEST_H_

#include <string>
#include <string_view>

namespace boltzlab {

// 64 lower-case hexadecimal digits.
std::string Sha256(std::string_view bytes);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_DIGEST_H_
