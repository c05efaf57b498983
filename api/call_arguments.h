// A binding's arguments, checked and put into a request; and options as its language writes them.
#ifndef BOLTZLAB_API_CALL_ARGUMENTS_H_
#define BOLTZLAB_API_CALL_ARGUMENTS_H_

#include <string>
#include <vector>

#include "api/services/services.h"
#include "call.h"

namespace boltzlab::binding {

// For each operation: its `figures`, and the `options` and `reading` options that a frame can have,
// each with its `kind`, `default`, `help` and `allowed` values.
AnyRecord Declarations();

// Throws InputError for a name that the operation lacks, and for a value that is not allowed.
void SetOptions(const services::Operation& operation, const AnyRecord& given,
                const Language& language, services::Request& request);

// Of one text, or of a list of them.
std::vector<std::string> TextsOf(const AnyValue* value);

// Of the input `energy`.
NamedModel ModelOfEnergy(const AnyRecord& energy);

// The columns of a table, which stay in the caller's memory.
TableSource SourceOf(const AnyRecord& table, bool has_codings);

// Its `code`, `warning`, `message`, and the `arguments` that would cure it.
AnyRecord Worded(Diagnostic diagnostic, const Language& language);

}  // namespace boltzlab::binding

#endif  // BOLTZLAB_API_CALL_ARGUMENTS_H_
