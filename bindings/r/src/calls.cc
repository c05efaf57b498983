// What R calls. A model comes as the text of its file, so that R's objects hold no pointer, and can
// be saved or sent to another process. A table is a pointer, which lasts for one of R's functions.
// After changing a signature, run cpp11::cpp_register("bindings/r").
#include <boltzlab/boltzlab.h>

#include <cpp11.hpp>
#include <exception>
#include <optional>

#include "from_r.h"
#include "to_r.h"
#include "watch.h"

using boltzlab::Data;
using boltzlab::Model;
using boltzlab::r::ColumnsFrom;
using boltzlab::r::DataOptionsFrom;
using boltzlab::r::FitOptionsFrom;
using boltzlab::r::InferenceFrom;
using boltzlab::r::Named;
using boltzlab::r::TextFrom;
using boltzlab::r::ToR;
using boltzlab::r::Watched;

namespace {

// What `call` returns, or list(failure = diagnostic), which R raises once C++ has been left.
template <class Call>
SEXP Answer(Call call) {
  try {
    return call();
  } catch (const cpp11::unwind_exception&) {
    throw;
  } catch (const std::exception& error) {
    return Named({{"failure", ToR(Data::Diagnostic::Of(error))}});
  }
}

Model ModelFrom(SEXP json) { return Model::FromJson(TextFrom(json)); }

Data DataFrom(SEXP table) { return *cpp11::external_pointer<Data>(table); }

template <class Result>
SEXP Fitted(Result (*fit)(const Data&, const Model::Options&), SEXP table, SEXP options,
            SEXP show) {
  return Answer([&] {
    const Data data = DataFrom(table);
    return ToR(Watched(FitOptionsFrom(options), show,
                       [&](const Model::Options& how) { return fit(data, how); }));
  });
}

template <class Result>
Result Queried(Result (Model::*query)(const Data&, const Model::Inference&) const, SEXP json,
               SEXP table, SEXP options, SEXP show) {
  const Model model = ModelFrom(json);
  const Data data = DataFrom(table);
  return Watched(InferenceFrom(options), show,
                 [&](const Model::Inference& how) { return (model.*query)(data, how); });
}

}  // namespace

// With the variables and codings of a model, unless `json` is NULL.
[[cpp11::register]] SEXP ReadColumns(SEXP json, SEXP columns, double rows, SEXP options) {
  return Answer([&] {
    const auto count = static_cast<size_t>(rows);
    const std::vector<Data::Column> cells = ColumnsFrom(columns, count);
    const Data::Options how = DataOptionsFrom(options);
    const Data data = json == R_NilValue ? Data::FromColumns(cells, count, how)
                                         : ModelFrom(json).ReadColumns(cells, count, how);
    const cpp11::external_pointer<Data> pointer(new Data(data));
    return Named({{"pointer", static_cast<SEXP>(pointer)},
                  {"variables", ToR(data.variables())},
                  {"rows", ToR(static_cast<double>(data.rows()))},
                  {"diagnostics", ToR(data.diagnostics())}});
  });
}

[[cpp11::register]] SEXP FitModel(SEXP table, SEXP options, SEXP show) {
  return Fitted<Model>(Model::Fit, table, options, show);
}

[[cpp11::register]] SEXP MeasureStability(SEXP table, SEXP options, SEXP show) {
  return Fitted(Model::Analysis::Stability, table, options, show);
}

[[cpp11::register]] SEXP CompareGroups(SEXP table, SEXP options, SEXP show) {
  return Fitted(Model::Analysis::Compare, table, options, show);
}

[[cpp11::register]] SEXP LoadModel(SEXP path) {
  return Answer([&] { return ToR(Model::Load(TextFrom(path))); });
}

[[cpp11::register]] SEXP SaveModel(SEXP json, SEXP path) {
  return Answer([&] {
    ModelFrom(json).Save(TextFrom(path));
    return Named({});
  });
}

[[cpp11::register]] SEXP PlaceUnits(SEXP json) {
  return Answer([&] { return Named({{"positions", ToR(ModelFrom(json).Layout())}}); });
}

[[cpp11::register]] SEXP ShowVariables(SEXP json) {
  return Answer([&] { return Named({{"names", ToR(ModelFrom(json).shown_names())}}); });
}

[[cpp11::register]] SEXP ScoreTable(SEXP json, SEXP table, SEXP options, SEXP show) {
  return Answer([&] {
    const Model::Score score = Queried(&Model::EvaluateWith, json, table, options, show);
    return Named({{"mean", ToR(score.log_likelihood)},
                  {"error", ToR(score.error)},
                  {"converged", ToR(score.converged)}});
  });
}

[[cpp11::register]] SEXP ScoreRows(SEXP json, SEXP table, SEXP options, SEXP show) {
  return Answer([&] { return ToR(Queried(&Model::EvaluateRows, json, table, options, show)); });
}

[[cpp11::register]] SEXP PredictCells(SEXP json, SEXP table, SEXP options, SEXP show) {
  return Answer([&] { return ToR(Queried(&Model::Predict, json, table, options, show)); });
}

[[cpp11::register]] SEXP PredictHidden(SEXP json, SEXP table, SEXP options, SEXP show) {
  return Answer([&] { return ToR(Queried(&Model::Transform, json, table, options, show)); });
}

[[cpp11::register]] SEXP SampleRows(SEXP json, double rows, SEXP options, SEXP show) {
  return Answer([&] {
    const Model model = ModelFrom(json);
    return ToR(Watched(InferenceFrom(options), show, [&](const Model::Inference& how) {
      return model.SampleWith(static_cast<size_t>(rows), how);
    }));
  });
}

// `table` may be NULL.
[[cpp11::register]] SEXP MeasureCentrality(SEXP json, SEXP table, SEXP options, SEXP show) {
  return Answer([&] {
    const Model model = ModelFrom(json);
    const auto data = table == R_NilValue ? std::nullopt : std::optional(DataFrom(table));
    return ToR(Watched(FitOptionsFrom(options), show, [&](const Model::Options& how) {
      return model.Centrality(how.communities, data, how.control);
    }));
  });
}
