#include "experiments/harness/store.h"

#include "core/base/check.h"
#include "core/base/file.h"
#include "experiments/harness/codec.h"
#include "experiments/harness/digest.h"

namespace boltzlab {
namespace {

std::string Header(const std::string& key, std::string_view body) {
  return fmt::format("boltzlab-result 1 {}\n", Sha256(key + Sha256(body)));
}

}  // namespace

std::optional<TaskResult> Store::Load(const std::string& key) const {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(folder_ / key, ignored)) return std::nullopt;
  const std::string file = ReadFile(folder_ / key);
  const std::string body = file.substr(file.find('\n') + 1);
  if (!file.starts_with(Header(key, body))) return std::nullopt;
  return Decode<TaskResult>(body);
}

void Store::Save(const std::string& key, const TaskResult& result) const {
  const std::string body = Encode(result);
  WriteFile(folder_ / key, Header(key, body) + body);
}

}  // namespace boltzlab
