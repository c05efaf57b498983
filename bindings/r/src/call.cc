// The library's one call, with R's values turned into its own and back. Text is taken byte for
// byte: R/library.R has made it UTF-8.
#include "api/call.h"

#include <R_ext/Visibility.h>

#include <algorithm>
#include <cmath>
#include <cpp11/declarations.hpp>

namespace boltzlab::r {
namespace {

// list(vector, offset): the columns of a matrix share its vector.
binding::Cells CellsOf(const cpp11::list& cells) {
  const SEXP vector = cells[0];
  const auto offset = std::min(static_cast<R_xlen_t>(Rf_asReal(cells[1])), Rf_xlength(vector));
  const auto size = static_cast<size_t>(Rf_xlength(vector) - offset);
  // These may have to expand a compact vector, which can fail.
  if (TYPEOF(vector) == REALSXP) return {cpp11::safe[REAL_RO](vector) + offset, size};
  return {cpp11::safe[INTEGER_RO](vector) + offset, size};
}

AnyValue FromR(SEXP value);

// Every NA becomes NaN.
AnyValue ElementOf(SEXP vector, R_xlen_t i) {
  if (TYPEOF(vector) == VECSXP) return FromR(VECTOR_ELT(vector, i));
  if (TYPEOF(vector) == REALSXP) return REAL_ELT(vector, i);
  if (TYPEOF(vector) == STRSXP) {
    const SEXP text = STRING_ELT(vector, i);
    return text == NA_STRING ? AnyValue(double{NAN}) : std::string(CHAR(text));
  }
  const int number = TYPEOF(vector) == LGLSXP ? LOGICAL_ELT(vector, i) : INTEGER_ELT(vector, i);
  if (number == NA_INTEGER) return double{NAN};
  return TYPEOF(vector) == LGLSXP ? AnyValue(number != 0) : AnyValue(static_cast<double>(number));
}

// A value of any other type becomes an empty Opaque, which the library refuses by its name.
AnyValue FromR(SEXP value) {
  const int type = TYPEOF(value);
  if (type == NILSXP) return {};
  if (type == EXTPTRSXP) return *cpp11::external_pointer<Opaque>(value);
  if (Rf_inherits(value, "boltzlab_cells") != 0) return Opaque{CellsOf(value)};
  if (type != VECSXP && type != REALSXP && type != STRSXP && type != LGLSXP && type != INTSXP)
    return Opaque();
  const cpp11::sexp names = Rf_getAttrib(value, R_NamesSymbol);
  if (names == R_NilValue && type != VECSXP && Rf_xlength(value) == 1) return ElementOf(value, 0);
  AnyList list;
  AnyRecord record;
  for (R_xlen_t i = 0; i < Rf_xlength(value); ++i) {
    if (names == R_NilValue) list.push_back(ElementOf(value, i));
    if (names != R_NilValue) record.push_back({CHAR(STRING_ELT(names, i)), ElementOf(value, i)});
  }
  return names == R_NilValue ? AnyValue(std::move(list)) : AnyValue(std::move(record));
}

// A table becomes a data frame, bytes a raw vector, and NaN becomes NA.
struct ToR {
  cpp11::sexp operator()(const auto& plain) const { return cpp11::as_sexp(plain); }
  cpp11::sexp operator()(std::monostate /*nothing*/) const { return R_NilValue; }
  cpp11::sexp operator()(uint64_t count) const { return (*this)(static_cast<double>(count)); }
  cpp11::sexp operator()(const AnyValue& value) const { return std::visit(*this, value.content()); }
  cpp11::sexp operator()(const Opaque& handle) const {
    return static_cast<SEXP>(cpp11::external_pointer<Opaque>(new Opaque(handle)));
  }
  cpp11::sexp operator()(const std::vector<double>& numbers) const {
    cpp11::sexp vector = cpp11::safe[Rf_allocVector](REALSXP, std::ssize(numbers));
    std::ranges::replace_copy_if(
        numbers, REAL(vector), [](double x) { return std::isnan(x); }, NA_REAL);
    return vector;
  }
  cpp11::sexp operator()(const std::vector<uint8_t>& bytes) const {
    cpp11::sexp vector = cpp11::safe[Rf_allocVector](RAWSXP, std::ssize(bytes));
    std::ranges::copy(bytes, RAW(vector));
    return vector;
  }
  cpp11::sexp operator()(const AnyList& items) const {
    cpp11::sexp list = cpp11::safe[Rf_allocVector](VECSXP, std::ssize(items));
    for (R_xlen_t i = 0; const AnyValue& item : items) SET_VECTOR_ELT(list, i++, (*this)(item));
    return list;
  }
  cpp11::sexp operator()(const AnyRecord& record) const {
    return Named(record, [&](const NamedValue& member) { return (*this)(member.value); });
  }
  cpp11::sexp operator()(const ResultTable& table) const {
    const auto cells = [&](const ResultColumn& column) { return std::visit(*this, column.cells); };
    return cpp11::package("base")["list2DF"](Named(table, cells));
  }

  cpp11::sexp Named(const auto& members, const auto& convert) const {
    cpp11::sexp list = cpp11::safe[Rf_allocVector](VECSXP, std::ssize(members));
    std::vector<std::string> names;
    for (const auto& member : members) {
      SET_VECTOR_ELT(list, std::ssize(names), convert(member));
      names.push_back(member.name);
    }
    cpp11::safe[Rf_setAttrib](list, R_NamesSymbol, (*this)(names));
    return list;
  }
};

// If R jumps, as on Ctrl-C, cpp11 makes an exception of it, and the work ends before the jump.
SEXP Call(SEXP name, SEXP inputs, SEXP show) {
  BEGIN_CPP11
  const binding::Language language{.name = "`{}`",
                                   .assignment = "`{} = {}`",
                                   .list = "c({})",
                                   .by_column = "list({} = {})",
                                   .placeholder = "<{}>",
                                   .yes = "TRUE",
                                   .no = "FALSE",
                                   .quote = '"',
                                   .renamed = {{"n", "nsim"}}};
  const auto watch = [&](const std::string& progress) {
    cpp11::check_user_interrupt();
    cpp11::function{show}(progress);
  };
  return ToR()(binding::Call(std::get<std::string>(FromR(name)), std::get<AnyRecord>(FromR(inputs)),
                             language, watch));
  END_CPP11
}

}  // namespace
}  // namespace boltzlab::r

// NOLINTNEXTLINE(readability-identifier-naming): R looks for this name.
extern "C" attribute_visible void R_init_boltzlab(DllInfo* library) {
  static const R_CallMethodDef calls[] = {
      {"native_call", reinterpret_cast<DL_FUNC>(&boltzlab::r::Call), 3}, {nullptr, nullptr, 0}};
  R_registerRoutines(library, nullptr, calls, nullptr, nullptr);
  R_useDynamicSymbols(library, FALSE);
  R_forceSymbols(library, TRUE);
}
