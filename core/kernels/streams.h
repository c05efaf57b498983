// The random numbers that kernels draw: xoshiro128+ (Blackman and Vigna), one generator for each
// chain or logical lane. It needs only 32-bit adds, shifts and xors, so a vector of generators
// costs as much as one. This is the scalar definition; streams-inl.h is the vector one.
#ifndef BOLTZLAB_CORE_KERNELS_STREAMS_H_
#define BOLTZLAB_CORE_KERNELS_STREAMS_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/random.h"

namespace boltzlab {

// Lanes of 32 bits in the widest vector. Narrower targets do the same work in several passes.
inline constexpr size_t kLogicalLanes = 16;

// Names a family of generators, which are told apart by an index.
struct StreamKey {
  explicit StreamKey(Rng rng) {
    for (uint32_t& word : words) word = static_cast<uint32_t>(rng());
  }

  std::array<uint32_t, 4> words{};
};

class Stream {
 public:
  // The multipliers of MurmurHash3's 32-bit finaliser, which spreads an index over the state.
  static constexpr uint32_t kFirstMultiplier = 0x85ebca6b;
  static constexpr uint32_t kSecondMultiplier = 0xc2b2ae35;

  Stream(const StreamKey& key, size_t index) {
    for (size_t i = 0; i < 4; ++i) {
      uint32_t z = key.words[i] + static_cast<uint32_t>(index);
      z = (z ^ (z >> 16)) * kFirstMultiplier;
      z = (z ^ (z >> 13)) * kSecondMultiplier;
      s_[i] = z ^ (z >> 16);
    }
  }

  // An odd multiple of 2^-24, so strictly between 0 and 1 and symmetric about 1/2.
  float Uniform() {
    const uint32_t bits = s_[0] + s_[3];
    const uint32_t shifted = s_[1] << 9;
    s_[2] ^= s_[0];
    s_[3] ^= s_[1];
    s_[1] ^= s_[2];
    s_[0] ^= s_[3];
    s_[2] ^= shifted;
    s_[3] = std::rotl(s_[3], 11);
    return static_cast<float>((bits >> 8) | 1) * 0x1p-24F;
  }

 private:
  std::array<uint32_t, 4> s_{};
};

// One sequence dealt from kLogicalLanes generators in turn: the order in which vectors fill memory.
class DealtStream {
 public:
  explicit DealtStream(const StreamKey& key) {
    for (size_t lane = 0; lane < kLogicalLanes; ++lane) lanes_.emplace_back(key, lane);
  }

  float Uniform() { return lanes_[next_++ % kLogicalLanes].Uniform(); }
  // Discards the rest of the current round, as a vector does with its unused lanes.
  void FinishRound() {
    while (next_ % kLogicalLanes != 0) Uniform();
  }

 private:
  std::vector<Stream> lanes_;
  size_t next_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_STREAMS_H_
