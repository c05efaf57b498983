// ln Z as one word of text, so that a later run need not find it again. A digest of the figures and
// of the machine ends it: it guards against mistakes, such as an edited model, and not against
// forgery. Tokens that start with "z1" must always be read.
#ifndef BOLTZLAB_CORE_WORKFLOW_LOG_Z_TOKEN_H_
#define BOLTZLAB_CORE_WORKFLOW_LOG_Z_TOKEN_H_

#include <string>

#include "core/infer/method.h"
#include "core/model/machine.h"

namespace boltzlab {

std::string LogZToken(const BoltzmannMachine& machine, const LogZEstimate& log_z);

// Throws InputError unless LogZToken made it, for an equal machine.
LogZEstimate ReadLogZToken(const BoltzmannMachine& machine, const std::string& token);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_LOG_Z_TOKEN_H_
