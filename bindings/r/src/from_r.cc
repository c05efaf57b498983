#include "from_r.h"

#include <concepts>
#include <optional>
#include <stdexcept>
#include <utility>

namespace boltzlab::r {
namespace {

void Convert(SEXP value, std::string& member) { member = TextFrom(value); }
void Convert(SEXP value, std::vector<std::string>& member) { member = TextsFrom(value); }
void Convert(SEXP value, bool& member) { member = cpp11::as_cpp<bool>(value); }
void Convert(SEXP value, double& member) { member = cpp11::as_cpp<double>(value); }

template <std::unsigned_integral Count>
void Convert(SEXP value, Count& member) {
  member = static_cast<Count>(cpp11::as_cpp<double>(value));
}

void Convert(SEXP value, std::vector<size_t>& member) {
  for (const double count : cpp11::doubles(value)) member.push_back(static_cast<size_t>(count));
}

void Convert(SEXP value, std::optional<Data>& member) {
  member = *cpp11::external_pointer<Data>(value);
}

// From a list of two vectors of one length.
template <class First, class Second>
void Convert(SEXP value, std::vector<std::pair<First, Second>>& member) {
  const auto side = [&]<class Cell>(int which, std::vector<Cell> cells) {
    const SEXP vector = cpp11::list(value).at(which);
    if constexpr (std::same_as<Cell, double>) {
      for (const double cell : cpp11::doubles(vector)) cells.push_back(cell);
    } else {
      cells = TextsFrom(vector);
    }
    return cells;
  };
  const std::vector<First> firsts = side(0, std::vector<First>());
  const std::vector<Second> seconds = side(1, std::vector<Second>());
  for (size_t i = 0; i < firsts.size(); ++i) member.emplace_back(firsts[i], seconds.at(i));
}

template <class Key>
void Convert(SEXP value, std::map<Key, std::string>& member) {
  std::vector<std::pair<Key, std::string>> pairs;
  Convert(value, pairs);
  member.insert(pairs.begin(), pairs.end());
}

template <class Value>
void Convert(SEXP value, std::optional<Value>& member) {
  Convert(value, member.emplace());
}

template <class Member>
void Take(const cpp11::list& given, const char* name, Member& member) {
  if (const SEXP value = given[name]; value != R_NilValue) Convert(value, member);
}

Data::Column ColumnFrom(const cpp11::list& given, size_t rows) {
  Data::Column column;
  size_t offset = 0;  // The columns of a matrix share its vector.
  Take(given, "name", column.name);
  Take(given, "offset", offset);
  Take(given, "labels", column.labels);
  Take(given, "categorical", column.categorical);
  Take(given, "missing", column.missing);
  const SEXP cells = given["cells"];
  if (std::cmp_greater(offset + rows, Rf_xlength(cells)))
    throw std::invalid_argument("the column '" + column.name + "' is shorter than its data frame");
  // These may have to expand a compact vector, which can fail.
  if (TYPEOF(cells) == REALSXP) {
    column.cells = cpp11::safe[REAL_RO](cells) + offset;
  } else {
    column.cells = cpp11::safe[INTEGER_RO](cells) + offset;
  }
  return column;
}

}  // namespace

std::string TextFrom(SEXP text) { return TextsFrom(text).at(0); }

std::vector<std::string> TextsFrom(SEXP texts) {
  std::vector<std::string> result;
  for (const cpp11::r_string& text : cpp11::strings(texts)) result.emplace_back(CHAR(text));
  return result;
}

std::vector<Data::Column> ColumnsFrom(const cpp11::list& columns, size_t rows) {
  std::vector<Data::Column> result;
  for (const SEXP column : columns) result.push_back(ColumnFrom(column, rows));
  return result;
}

Data::Options DataOptionsFrom(const cpp11::list& given) {
  Data::Options options;
  Take(given, "threshold", options.thresholds);
  Take(given, "na", options.na);
  Take(given, "missing", options.missing);
  Take(given, "one", options.one);
  Take(given, "zero", options.zero);
  Take(given, "blank", options.blank);
  Take(given, "weights", options.weights);
  Take(given, "weight_kind", options.weight_kind);
  Take(given, "by", options.by);
  Take(given, "paired", options.paired);
  Take(given, "coded", options.coded);
  Take(given, "keep_blank_rows", options.keep_blank_rows);
  Take(given, "target", options.may_lack);
  Take(given, "columns", options.columns);
  Take(given, "drop", options.drop);
  Take(given, "cluster", options.cluster);
  Take(given, "partial", options.partial);
  Take(given, "whole_weights_count", options.whole_weights_count);
  return options;
}

Model::Options FitOptionsFrom(const cpp11::list& given) {
  Model::Options options;
  Take(given, "select", options.select);
  Take(given, "hidden", options.hidden);
  Take(given, "learner", options.learner);
  Take(given, "l2", options.l2);
  Take(given, "alpha", options.alpha);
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
  Take(given, "seed", options.seed);
  Take(given, "threads", options.control.threads);
  return options;
}

Model::Inference InferenceFrom(const cpp11::list& given) {
  Model::Inference options;
  Take(given, "precision", options.precision);
  Take(given, "method", options.method);
  Take(given, "given", options.given);
  Take(given, "labels", options.labels);
  Take(given, "target", options.targets);
  Take(given, "seed", options.seed);
  Take(given, "threads", options.control.threads);
  return options;
}

}  // namespace boltzlab::r
