// boltzlab._native: the installed header, call for call. _native.pyi has the types.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <optional>
#include <string>
#include <vector>

#include "arguments.h"
#include "boltzlab/boltzlab.h"
#include "results.h"
#include "run.h"

namespace boltzlab::python {
namespace {

using Analysis = Model::Analysis;
using Names = std::vector<std::string>;

// Returns work(options), once they have a control.
template <class Options, class Work>
auto RunWith(Options options, const py::dict& given, Work work) {
  return Run(given, [&](const Model::Control& control) {
    options.control = control;
    return work(options);
  });
}

template <auto kFit>
auto Fit(const Data& data, const py::dict& given) {
  return RunWith(FitOptions(given), given,
                 [&](const auto& options) { return kFit(data, options); });
}

template <auto kQuery, class... Arguments>
py::object Query(const Model& model, const Arguments&... arguments, const py::dict& given) {
  return ToPython(RunWith(QueryOptions(given), given, [&](const auto& options) {
    return (model.*kQuery)(arguments..., options);
  }));
}

template <auto kPage>
std::string Page(const Model& model, const py::dict& given) {
  return Run(given, [&](const Model::Control& control) { return (model.*kPage)(control); });
}

template <auto kNumbers>
py::object Parameters(const Model& model) {
  return Array((model.*kNumbers)());
}

template <class Result>
py::list DiagnosticsOf(const Result& result) {
  return ToPython(result.diagnostics());
}

Data Read(const py::list& columns, size_t rows, const std::optional<Model>& model,
          const py::dict& given) {
  const BorrowedColumns borrowed(columns, rows);
  const Data::Options options = ReadOptions(given);
  return Run(given, [&](const Model::Control& /*control*/) {
    return model ? model->ReadColumns(borrowed.get(), rows, options)
                 : Data::FromColumns(borrowed.get(), rows, options);
  });
}

py::list Codings(const Model& model) {
  py::list codings;
  for (const Data::Coding& coding : model.codings()) {
    codings.append(py::make_tuple(coding.zero, coding.one, coding.threshold));
  }
  return codings;
}

py::list Edges(const std::vector<Model::Edge>& edges) {
  py::list list;
  for (const auto& [a, b, weight, interval] : edges) {
    py::dict figures(py::arg("weight") = weight);
    if (interval) {
      figures["low"] = interval->low;
      figures["high"] = interval->high;
      figures["kept"] = interval->kept;
    }
    list.append(py::make_tuple(a, b, figures));
  }
  return list;
}

void DefineModel(py::module_& module) {
  constexpr Model (*kFit)(const Data&, const Model::Options&) = &Model::Fit;
  py::class_<Model>(module, "Model", py::module_local())
      .def_static("fit", &Fit<kFit>)
      .def_static("load", &Model::Load)
      .def_static("from_json", &Model::FromJson)
      .def("save", &Model::Save)
      .def("to_json", &Model::ToJson)
      .def("variables", &Model::variables)
      .def("codings", &Codings)
      .def("labels_of_one", &Model::labels_of_one)
      .def("hidden", &Model::hidden)
      .def("converged", &Model::converged)
      .def("diagnostics", &DiagnosticsOf<Model>)
      .def("biases", &Parameters<&Model::biases>)
      .def("weights", &Parameters<&Model::weights>)
      .def("hidden_biases", &Parameters<&Model::hidden_biases>)
      .def("hidden_weights", &Parameters<&Model::hidden_weights>)
      .def("edges", [](const Model& model) { return Edges(model.edges()); })
      .def("hidden_edges", [](const Model& model) { return Edges(model.hidden_edges()); })
      .def("evaluate", &Query<&Model::EvaluateWith, Data>)
      .def("evaluate_rows", &Query<&Model::EvaluateRows, Data>)
      .def("predict", &Query<&Model::Predict, Data>)
      .def("transform", &Query<&Model::Transform, Data>)
      .def("impute", &Query<&Model::Impute, Data, size_t>)
      .def("sample", &Query<&Model::SampleWith, size_t>)
      .def("centrality",
           [](const Model& model, const Names& communities, const std::optional<Data>& data,
              const py::dict& given) {
             return ToPython(Run(given, [&](const auto& control) {
               return model.Centrality(communities, data, control);
             }));
           })
      .def("resampled",
           [](const Model& model, const std::string& table, const py::dict& given) {
             return ToPython(
                 Run(given, [&](const auto& control) { return model.Resampled(table, control); }));
           })
      .def("figure",
           [](const Model& model, const std::string& kind, const Names& communities,
              const py::dict& given) {
             return Run(given, [&](const auto& control) {
               return model.FigureSvg(kind, communities, control);
             });
           })
      .def("report", &Page<&Model::ReportHtml>)
      .def("methods", &Page<&Model::MethodsText>);
}

void DefineAnalysis(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> unlocked;
  py::class_<Analysis>(module, "Analysis", py::module_local())
      .def_static("stability", &Fit<&Analysis::Stability>)
      .def_static("compare", &Fit<&Analysis::Compare>)
      .def_static("describe",
                  [](const Model& model, const std::optional<Data>& data, const py::dict& given) {
                    return RunWith(QueryOptions(given), given, [&](const auto& options) {
                      return Analysis::Describe(model, data, options);
                    });
                  })
      .def("table", [](const Analysis& analysis,
                       const std::string& name) { return ToPython(analysis.table(name)); })
      .def("models", &Analysis::models)
      .def("diagnostics", &DiagnosticsOf<Analysis>)
      .def("figures", &Analysis::figures)
      .def("figure", &Analysis::FigureSvg, unlocked)
      .def("report", &Analysis::ReportHtml, unlocked)
      .def("methods", &Analysis::MethodsText);
}

void Define(py::module_& module) {
  module.attr("version") = PACKAGE_VERSION;
  py::register_local_exception_translator(&TranslateError);
  py::class_<Buffer>(module, "Buffer", py::buffer_protocol(), py::module_local())
      .def_buffer([](const Buffer& buffer) {
        return py::buffer_info(buffer.first, buffer.item_size, buffer.format, buffer.size);
      });
  py::class_<Data>(module, "Data", py::module_local())
      .def_static("read", &Read)
      .def("variables", &Data::variables)
      .def("diagnostics", &DiagnosticsOf<Data>);
  DefineModel(module);
  DefineAnalysis(module);
}

}  // namespace
}  // namespace boltzlab::python

PYBIND11_MODULE(_native, module) { boltzlab::python::Define(module); }
