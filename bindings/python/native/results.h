// From the library's values, diagnostics and errors to Python's.
#ifndef BOLTZLAB_BINDINGS_PYTHON_NATIVE_RESULTS_H_
#define BOLTZLAB_BINDINGS_PYTHON_NATIVE_RESULTS_H_

#include <pybind11/pybind11.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <exception>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "boltzlab/boltzlab.h"

namespace boltzlab::python {

namespace py = pybind11;

// A message may quote bytes that are not UTF-8, such as a path's.
inline py::str Text(std::string_view text) {
  return py::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
}

// Numbers that NumPy takes over without a copy.
struct Buffer {
  std::shared_ptr<void> owner;
  void* first;
  py::ssize_t size;
  py::ssize_t item_size;
  std::string format;
};

template <class Cell>
py::object Array(std::vector<Cell> cells) {
  const py::module_ numpy = py::module_::import("numpy");
  const std::string format = py::format_descriptor<Cell>::format();
  if (cells.empty()) return numpy.attr("empty")(0, format);
  const auto owner = std::make_shared<std::vector<Cell>>(std::move(cells));
  const auto size = static_cast<py::ssize_t>(owner->size());
  return numpy.attr("asarray")(Buffer{owner, owner->data(), size, sizeof(Cell), format});
}

inline py::object FromDiagnostics(const char* name) {
  return py::module_::import("boltzlab._diagnostics").attr(name);
}

inline py::str Worded(const Data::Diagnostic& diagnostic) {
  return Text(diagnostic.Worded([](std::string_view option, std::string_view value) {
    return FromDiagnostics("spell")(Text(option), Text(value)).cast<std::string>();
  }));
}

inline py::list ToPython(const std::vector<Data::Diagnostic>& diagnostics) {
  py::list list;
  for (const Data::Diagnostic& one : diagnostics) {
    list.append(FromDiagnostics("Diagnostic")(one.code, one.warning, Worded(one)));
  }
  return list;
}

inline py::object ToPython(Data::Table::Column column) {
  if (auto* numbers = std::get_if<std::vector<double>>(&column.cells)) {
    if (!column.whole || std::any_of(numbers->begin(), numbers->end(),
                                     [](double number) { return std::isnan(number); })) {
      return Array(std::move(*numbers));
    }
    return Array(std::vector<int64_t>(numbers->begin(), numbers->end()));
  }
  py::list texts;
  for (const std::string& cell : std::get<std::vector<std::string>>(column.cells)) {
    texts.append(Text(cell));
  }
  return py::module_::import("numpy").attr("array")(texts, "object");
}

// The columns by name, and the diagnostics.
inline py::tuple ToPython(Data::Table table) {
  py::dict columns;
  for (Data::Table::Column& column : table.columns) {
    const py::str name = Text(column.name);
    columns[name] = ToPython(std::move(column));
  }
  return py::make_tuple(columns, ToPython(table.diagnostics));
}

inline py::tuple ToPython(Model::Estimates estimates) {
  return py::make_tuple(estimates.columns, Array(std::move(estimates.values)),
                        ToPython(estimates.diagnostics));
}

inline py::tuple ToPython(const Model::Samples& samples) {
  return py::make_tuple(Array(samples.rows.values()), ToPython(samples.rows.diagnostics()));
}

inline py::dict ToPython(const Model::Score& score) {
  using py::arg;
  return py::dict(arg("log_likelihood") = score.log_likelihood, arg("error") = score.error,
                  arg("rows_se") = score.rows_se, arg("method") = score.method,
                  arg("exact") = score.exact, arg("converged") = score.converged,
                  arg("log_z") = score.log_z, arg("log_z_forward") = score.log_z_forward,
                  arg("log_z_reverse") = score.log_z_reverse);
}

// What it throws again, pybind11 translates.
inline void TranslateError(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const py::error_already_set&) {
    throw;
  } catch (const py::builtin_exception&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    const Data::Diagnostic diagnostic = Data::Diagnostic::Of(error);
    const py::object raised = FromDiagnostics("error")(Worded(diagnostic), diagnostic.code);
    PyErr_SetObject(py::type::of(raised).ptr(), raised.ptr());
  }
}

}  // namespace boltzlab::python

#endif  // BOLTZLAB_BINDINGS_PYTHON_NATIVE_RESULTS_H_
