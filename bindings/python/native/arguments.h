// From Python's values to the library's. The package has checked their types by now.
#ifndef BOLTZLAB_BINDINGS_PYTHON_NATIVE_ARGUMENTS_H_
#define BOLTZLAB_BINDINGS_PYTHON_NATIVE_ARGUMENTS_H_

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "boltzlab/boltzlab.h"

namespace boltzlab::python {

namespace py = pybind11;

// An option that is absent keeps the library's default.
template <class Value>
void Take(const py::dict& options, const char* name, Value& member) {
  if (options.contains(name)) member = options[name].cast<Value>();
}

inline Data::Options ReadOptions(const py::dict& given) {
  Data::Options options;
  Take(given, "columns", options.columns);
  Take(given, "drop", options.drop);
  Take(given, "threshold", options.thresholds);
  Take(given, "na", options.na);
  Take(given, "missing", options.missing);
  Take(given, "coded", options.coded);
  Take(given, "one", options.one);
  Take(given, "zero", options.zero);
  Take(given, "blank", options.blank);
  Take(given, "weights", options.weights);
  Take(given, "weight_kind", options.weight_kind);
  Take(given, "by", options.by);
  Take(given, "paired", options.paired);
  Take(given, "keep_blank_rows", options.keep_blank_rows);
  Take(given, "may_lack", options.may_lack);
  Take(given, "cluster", options.cluster);
  Take(given, "partial", options.partial);
  options.whole_weights_count = true;  // As in scikit-learn.
  return options;
}

inline Model::Options FitOptions(const py::dict& given) {
  Model::Options options;
  Take(given, "select", options.select);
  Take(given, "learner", options.learner);
  Take(given, "hidden", options.hidden);
  Take(given, "l2", options.l2);
  Take(given, "alpha", options.alpha);
  Take(given, "seed", options.seed);
  Take(given, "gamma", options.gamma);
  Take(given, "rule", options.rule);
  Take(given, "refit", options.refit);
  Take(given, "folds", options.folds);
  Take(given, "candidates", options.candidates);
  Take(given, "rate", options.rate);
  Take(given, "epochs", options.epochs);
  Take(given, "batch", options.batch);
  Take(given, "bootstrap", options.bootstrap);
  Take(given, "graph", options.graph);
  Take(given, "communities", options.communities);
  Take(given, "subsamples", options.subsamples);
  Take(given, "permutations", options.permutations);
  Take(given, "null", options.null);
  Take(given, "layers", options.layers);
  Take(given, "tune", options.tune);
  Take(given, "budget", options.budget);
  Take(given, "validation", options.validation);
  return options;
}

inline Model::Inference QueryOptions(const py::dict& given) {
  Model::Inference options;
  Take(given, "seed", options.seed);
  Take(given, "precision", options.precision);
  Take(given, "method", options.method);
  Take(given, "given", options.given);
  Take(given, "labels", options.labels);
  Take(given, "targets", options.targets);
  return options;
}

// Columns that point into Python's arrays, which it holds meanwhile. It uses the buffer protocol,
// so one build serves every version of NumPy.
class BorrowedColumns {
 public:
  // Each is a Column of _columns.py.
  BorrowedColumns(const py::list& columns, size_t rows) {
    for (const py::handle given : columns) {
      const py::object content = given.attr("cells");
      const py::buffer_info& cells =
          buffers_.emplace_back(content.attr("values").cast<py::buffer>().request());
      if (cells.ndim != 1 || static_cast<size_t>(cells.size) != rows ||
          cells.strides[0] % cells.itemsize != 0) {
        throw py::value_error("a column must have a cell for each row, evenly spaced");
      }
      Data::Column& column = columns_.emplace_back();
      column.name = given.attr("name").cast<std::string>();
      column.stride = cells.strides[0] / cells.itemsize;
      if (!Point<double>(cells, column) && !Point<int32_t>(cells, column) &&
          !Point<uint8_t>(cells, column)) {
        throw py::type_error("a column must hold float64, int32 or uint8, not " + cells.format);
      }
      const py::object labels = content.attr("labels");
      if (labels.is_none()) continue;
      column.categorical = !content.attr("ordered").cast<bool>();
      column.labels = labels.cast<std::map<double, std::string>>();
    }
  }

  const std::vector<Data::Column>& get() const { return columns_; }

 private:
  template <class Cell>
  static bool Point(const py::buffer_info& cells, Data::Column& column) {
    if (cells.format != py::format_descriptor<Cell>::format()) return false;
    column.cells = static_cast<const Cell*>(cells.ptr);
    return true;
  }

  std::vector<py::buffer_info> buffers_;
  std::vector<Data::Column> columns_;
};

}  // namespace boltzlab::python

#endif  // BOLTZLAB_BINDINGS_PYTHON_NATIVE_ARGUMENTS_H_
