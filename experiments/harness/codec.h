// Values to bytes and back, through cereal. A type takes part by having a member
// `template <class Archive> void Serialize(Archive&)` that passes its fields to the archive. Bytes
// are only ever read by the build that wrote them, because a result's key covers the code.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_CODEC_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_CODEC_H_

#define CEREAL_SERIALIZE_FUNCTION_NAME Serialize
#include <cereal/archives/binary.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <string>

namespace boltzlab {

template <class T>
std::string Encode(const T& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  archive(value);
  return std::move(stream).str();
}

template <class T>
T Decode(const std::string& bytes) {
  std::istringstream stream(bytes);
  cereal::BinaryInputArchive archive(stream);
  T value{};
  archive(value);
  return value;
}

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_CODEC_H_
