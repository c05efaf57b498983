// The library's arguments, from the lists that R/arguments.R and R/columns.R have checked. An
// option that a list lacks keeps its default. Text is taken byte for byte: R has made it UTF-8.
#ifndef BOLTZLAB_BINDINGS_R_SRC_FROM_R_H_
#define BOLTZLAB_BINDINGS_R_SRC_FROM_R_H_

#include <boltzlab/boltzlab.h>

#include <cpp11.hpp>
#include <cstddef>
#include <string>
#include <vector>

namespace boltzlab::r {

std::string TextFrom(SEXP text);
std::vector<std::string> TextsFrom(SEXP texts);

// They point into R's vectors.
std::vector<Data::Column> ColumnsFrom(const cpp11::list& columns, size_t rows);

Data::Options DataOptionsFrom(const cpp11::list& given);
Model::Options FitOptionsFrom(const cpp11::list& given);
Model::Inference InferenceFrom(const cpp11::list& given);

}  // namespace boltzlab::r

#endif  // BOLTZLAB_BINDINGS_R_SRC_FROM_R_H_
