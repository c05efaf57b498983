#include "core/workflow/log_z_token.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <vector>

#include "core/base/check.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

// Forking mixes each number in, in the same way on every platform.
std::string Sealed(const std::string& figures, const BoltzmannMachine& machine) {
  Rng digest = Rng(machine.visible()).Fork(machine.units()).Fork(figures);
  for (const auto [a, b] : machine.edges()) digest = digest.Fork(a).Fork(b);
  for (const double parameter : machine.parameters()) {
    digest = digest.Fork(std::bit_cast<uint64_t>(parameter));
  }
  return fmt::format("{}_{:016x}", figures, digest());
}

}  // namespace

std::string LogZToken(const BoltzmannMachine& machine, const LogZEstimate& log_z) {
  return Sealed(fmt::format("z1_{}_{}_{}_{}_{}_{:d}", log_z.value, log_z.error, log_z.forward,
                            log_z.reverse, static_cast<int>(log_z.method), log_z.converged),
                machine);
}

LogZEstimate ReadLogZToken(const BoltzmannMachine& machine, const std::string& token) {
  const std::vector<std::string> fields = Split(token, '_');
  if (fields.size() != 8 || fields[0] != "z1") {
    throw InputError(
        Diagnostic{.code = "bad-option",
                   .option = "log-z",
                   .message = "takes the log_z_token of an earlier score, not " + Quote(token)});
  }
  if (Sealed(token.substr(0, token.rfind('_')), machine) != token) {
    throw InputError(Diagnostic{
        .code = "wrong-log-z",
        .option = "log-z",
        .message = "is of another model, or it or the model has been changed; leave it out"});
  }
  const auto number = [&](size_t k) { return ParseNumber(fields[k]).value_or(NAN); };
  return {number(1),
          number(2),
          number(3),
          number(4),
          static_cast<InferMethod>(static_cast<int>(number(5))),
          fields[6] == "1"};
}

}  // namespace boltzlab
