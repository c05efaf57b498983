// The library's results, as plain R vectors and lists.
#ifndef BOLTZLAB_BINDINGS_R_SRC_TO_R_H_
#define BOLTZLAB_BINDINGS_R_SRC_TO_R_H_

#include <boltzlab/boltzlab.h>

#include <cpp11.hpp>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace boltzlab::r {

cpp11::sexp Named(std::initializer_list<std::pair<const char*, cpp11::sexp>> members);

cpp11::sexp ToR(bool flag);
cpp11::sexp ToR(double number);
cpp11::sexp ToR(const std::string& text);
cpp11::sexp ToR(const std::vector<double>& numbers);  // NaN becomes NA.
cpp11::sexp ToR(const std::vector<std::string>& texts);
// Its text names R's arguments, and offers only those that R has.
cpp11::sexp ToR(Data::Diagnostic diagnostic);
cpp11::sexp ToR(const Data::Table& table);
cpp11::sexp ToR(const Model& model);
cpp11::sexp ToR(const Model::Estimates& estimates);
cpp11::sexp ToR(const Model::Samples& samples);
cpp11::sexp ToR(const Model::Analysis& analysis);

template <class Element>
cpp11::sexp ToR(const std::vector<Element>& elements) {
  cpp11::writable::list list;
  for (const Element& element : elements) list.push_back(ToR(element));
  return static_cast<SEXP>(list);
}

}  // namespace boltzlab::r

#endif  // BOLTZLAB_BINDINGS_R_SRC_TO_R_H_
