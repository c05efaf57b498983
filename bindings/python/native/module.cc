// boltzlab._native: the library's one call, with Python's values turned into its own and back.
// Arrays pass by the buffer protocol, so one build serves every version of NumPy.
#include <pybind11/pybind11.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <thread>
#include <utility>

#include "api/call.h"

namespace boltzlab::python {
namespace {

namespace py = pybind11;

template <class Cell>
bool PointAt(const py::buffer_info& buffer, binding::Cells& cells) {
  if (buffer.format != py::format_descriptor<Cell>::format()) return false;
  cells.first = static_cast<const Cell*>(buffer.ptr);
  return true;
}

// The view keeps its memory in place for as long as the call's arguments live.
binding::Cells CellsOf(py::handle view) {
  const py::buffer_info buffer = view.cast<py::buffer>().request();
  if (buffer.ndim != 1 || buffer.strides[0] % buffer.itemsize != 0)
    throw py::value_error("a column must have a cell for each row, evenly spaced");
  binding::Cells cells{{}, static_cast<size_t>(buffer.size), buffer.strides[0] / buffer.itemsize};
  if (PointAt<double>(buffer, cells) || PointAt<int32_t>(buffer, cells) ||
      PointAt<uint8_t>(buffer, cells))
    return cells;
  throw py::type_error("a column must hold float64, int32 or uint8, not " + buffer.format);
}

// A value of any other type becomes an empty Opaque, which the library refuses by its name.
AnyValue FromPython(py::handle value) {
  if (value.is_none()) return {};
  if (py::isinstance<py::bool_>(value)) return value.cast<bool>();
  if (py::isinstance<py::int_>(value) && value.attr("__rshift__")(64).equal(py::int_(0)))
    return value.cast<uint64_t>();
  if (py::isinstance<py::int_>(value) || py::isinstance<py::float_>(value))
    return static_cast<double>(py::float_(py::reinterpret_borrow<py::object>(value)));
  if (py::isinstance<py::str>(value) || py::isinstance<py::bytes>(value))
    return value.cast<std::string>();
  if (py::isinstance<py::memoryview>(value)) return Opaque{CellsOf(value)};
  if (py::isinstance<py::list>(value)) {
    AnyList list;
    for (const py::handle item : value) list.push_back(FromPython(item));
    return list;
  }
  if (py::isinstance<py::dict>(value)) {
    AnyRecord record;
    for (const auto [key, item] : value.cast<py::dict>())
      record.push_back({key.cast<std::string>(), FromPython(item)});
    return record;
  }
  return py::isinstance<Opaque>(value) ? value.cast<Opaque>() : Opaque();
}

// Numbers that NumPy takes over without a copy.
struct Buffer {
  std::shared_ptr<void> owner;
  void* first;
  py::ssize_t size;
  py::ssize_t item_size;
  std::string format;
};

// It takes the memory of what it is given. A table becomes a dictionary of arrays.
struct ToPython {
  py::object operator()(auto& plain) const { return py::cast(std::move(plain)); }
  py::object operator()(std::monostate& /*nothing*/) const { return py::none(); }
  py::object operator()(AnyValue& value) const {
    return std::visit(*this, static_cast<AnyValue::variant&>(value));
  }
  // A message may quote bytes that are not UTF-8, such as a path's.
  py::object operator()(std::string& text) const {
    return py::bytes(text).attr("decode")("utf-8", "replace");
  }
  template <class Item>
  py::object operator()(std::vector<Item>& items) const {
    if constexpr (std::is_arithmetic_v<Item>) {
      const std::string format = py::format_descriptor<Item>::format();
      if (items.empty()) return numpy.attr("empty")(0, format);
      const auto owner = std::make_shared<std::vector<Item>>(std::move(items));
      return numpy.attr("asarray")(
          Buffer{owner, owner->data(), std::ssize(*owner), sizeof(Item), format});
    } else {
      py::list list;
      for (Item& item : items) list.append((*this)(item));
      return list;
    }
  }
  py::object operator()(AnyRecord& record) const {
    py::dict members;
    for (auto& [name, value] : record) members[(*this)(name)] = (*this)(value);
    return members;
  }
  py::object operator()(ResultTable& table) const {
    py::dict columns;
    for (ResultColumn& column : table) {
      const auto* numbers = std::get_if<std::vector<double>>(&column.cells);
      const bool whole = numbers != nullptr && binding::IsWhole(column) &&
                         std::ranges::none_of(*numbers, [](double x) { return std::isnan(x); });
      const char* type = numbers == nullptr ? "object" : whole ? "int64" : "float64";
      columns[(*this)(column.name)] = numpy.attr("asarray")(std::visit(*this, column.cells), type);
    }
    return columns;
  }

  py::module_ numpy = py::module_::import("numpy");
};

// Lets other threads of Python run for as long as it lives, but for the time within `Locked`.
class Unlocked {
 public:
  Unlocked() = default;
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { Lock(); }

  void Locked(const std::function<void()>& work) {
    Lock();
    work();
    state_ = PyEval_SaveThread();
  }

 private:
  void Lock() {
    try {
      if (state_ != nullptr) PyEval_RestoreThread(std::exchange(state_, nullptr));
    } catch (...) {
      // Python is exiting, and unwinds this daemon thread, whose destructors would need the lock.
      for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  }

  PyThreadState* state_ = PyEval_SaveThread();
};

py::object Call(const std::string& name, const py::dict& given, const py::function& show) {
  const binding::Language python{.name = "{}",
                                 .assignment = "{}={}",
                                 .list = "[{}]",
                                 .by_column = "{{{}: {}}}",
                                 .placeholder = "{}",
                                 .yes = "True",
                                 .no = "False",
                                 .quote = '\'',
                                 .renamed = {{"n", "n_samples"},
                                             {"seed", "random_state"},
                                             {"target", "targets"},
                                             {"threads", "n_jobs"},
                                             {"transpose", "X.T"},
                                             {"weights", "sample_weight"}}};
  const auto inputs = std::get<AnyRecord>(FromPython(given));
  AnyRecord answer;
  {
    Unlocked unlocked;
    answer = binding::Call(name, inputs, python, [&](const std::string& progress) {
      unlocked.Locked([&] {
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
        show(progress);
      });
    });
  }
  return ToPython()(answer);
}

void Define(py::module_& module) {
  module.attr("version") = PACKAGE_VERSION;
  const py::class_<Opaque> handle(module, "Handle", py::module_local());
  py::class_<Buffer>(module, "Buffer", py::buffer_protocol(), py::module_local())
      .def_buffer([](const Buffer& buffer) {
        return py::buffer_info(buffer.first, buffer.item_size, buffer.format, buffer.size);
      });
  module.def("call", &Call);
}

}  // namespace
}  // namespace boltzlab::python

PYBIND11_MODULE(_native, module) { boltzlab::python::Define(module); }
