// Which bits of a state belong to which variable, and how they stand for its levels.
#ifndef BOLTZLAB_CORE_MODEL_SCHEMA_H_
#define BOLTZLAB_CORE_MODEL_SCHEMA_H_

#include <cstddef>
#include <cstdint>
#include <vector>

namespace boltzlab {

enum class VariableKind : uint8_t {
  // K levels in order have K - 1 bits, and at level l the first l are on. So their sum is the rank.
  // A binary variable is one with two levels.
  kOrdinal,
  // K labels have K bits, and at level l only bit l is on.
  kCategorical,
};

// The bits first, ..., first + count - 1. No edge joins two of them.
struct VariableBits {
  uint32_t first = 0;
  uint32_t count = 1;
  VariableKind kind = VariableKind::kOrdinal;

  size_t levels() const { return kind == VariableKind::kOrdinal ? count + 1 : count; }
  // Whether bit first + k is on at that level.
  bool IsOn(size_t level, size_t k) const {
    return kind == VariableKind::kOrdinal ? k < level : k == level;
  }

  bool operator==(const VariableBits&) const = default;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(first, count, kind);
  }
};

// The visible variables of a machine. Each hidden unit counts as a binary variable after them.
class VariableSchema {
 public:
  VariableSchema() = default;
  explicit VariableSchema(size_t binary_variables) : bits_(binary_variables) {}

  // Appends a variable.
  void Add(VariableKind kind, size_t levels) {
    const auto count = static_cast<uint32_t>(kind == VariableKind::kOrdinal ? levels - 1 : levels);
    if (count > 1 || !binary()) {
      while (ranges_.size() < variables()) ranges_.push_back((*this)[ranges_.size()]);
      ranges_.push_back({static_cast<uint32_t>(bits_), count, kind});
    }
    bits_ += count;
  }

  bool binary() const { return ranges_.empty(); }
  size_t bits() const { return bits_; }
  size_t variables() const { return bits_ - extra_bits(); }
  VariableBits operator[](size_t variable) const {
    if (variable < ranges_.size()) return ranges_[variable];
    return {static_cast<uint32_t>(variable + extra_bits())};
  }

  bool operator==(const VariableSchema&) const = default;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(bits_, ranges_);
  }

 private:
  size_t extra_bits() const {
    return binary() ? 0 : ranges_.back().first + ranges_.back().count - ranges_.size();
  }

  size_t bits_ = 0;
  std::vector<VariableBits> ranges_;  // Empty if every variable is binary.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_MODEL_SCHEMA_H_
