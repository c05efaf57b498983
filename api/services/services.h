// What can be done with a table or a model, once for all front ends. The program, the C++ library,
// Python and R each fill a Request through the options that an Operation declares, call Prepare,
// read the tables, run the operation, and show its Result.
#ifndef BOLTZLAB_API_SERVICES_SERVICES_H_
#define BOLTZLAB_API_SERVICES_SERVICES_H_

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/analyze/bootstrap.h"
#include "core/analyze/compare.h"
#include "core/analyze/stability.h"
#include "core/data/weight_kinds.h"
#include "core/io/any_value.h"
#include "core/io/table_options.h"
#include "core/workflow/sample.h"
#include "core/workflow/score.h"

namespace boltzlab::services {

// A table that has been read, with its weights applied.
struct Dataset : DataTable {
  std::string name;  // Tells it from the other tables of a request.
  std::string by;    // The column of `groups`, if there is one.
  GroupLabels groups;
  Probabilities probabilities;  // As in LabelledTable.
};

// A model, and what it was fitted to if it did not come from a file.
struct Fitted : BootstrapResult {
  std::shared_ptr<const DataTable> data;
  FitOptions options;
  Communities communities;
};

// Makes "report", "methods", or the SVG of a kind of figure. An analysis also has "json".
using Pages = std::function<std::string(const std::string& part)>;

struct Request {
  std::shared_ptr<const Fitted> model;  // For a fit, the one to go on from, if any.
  std::vector<std::shared_ptr<const Dataset>> tables;
  Communities communities;
  Pages pages;       // Those of an analysis, which `draw` takes in place of a model.
  std::string file;  // For `load`, `save` and `convert`.

  // How tables are read. The last three are as in ReadOptions, and Prepare sets them.
  TableOptions reading;
  WeightOptions weights;
  bool whole_weights_count = false;  // Whether whole weights need no kind, as in scikit-learn.
  bool coded = false;
  std::string by;
  std::string paired;
  bool keep_blank_rows = false;
  bool partial = false;
  std::vector<std::string> may_lack;
  std::string probabilities = "auto";
  Fractions auto_fractions = Fractions::kLabels;  // What "auto" stands for; Prepare sets it.

  // The options of the operations, whose declarations explain them.
  FitOptions fit;
  StabilityOptions stability;
  CompareOptions compare;
  InferenceOptions inference;
  std::vector<std::string> target;
  std::vector<std::string> given;
  bool labels = false;
  uint64_t n = 0;
  SamplingOptions sampling;
  bool energy = false;
  std::vector<std::string> temperatures;
  std::optional<uint64_t> states;
  std::string format;
  std::optional<uint64_t> draws;
  bool by_row = false;
  std::string log_z;
  std::vector<std::string> parts;
  uint64_t threads = 0;
  std::optional<double> max_seconds;
  std::vector<uint64_t> image_shape;
  std::optional<BitMatrix> shown;  // The rows of the figure "samples", unless it is to draw them.

  // If set, they get the rows of `sample` and of `edges` in blocks, and the Result has none.
  std::function<void(const BitMatrix&, const std::vector<double>& energies)> take_rows;
  std::function<void(const ResultTable&)> take_table;

  const NamedModel& named_model() const { return model->fit.model; }
  // The cells of the first table, or null if there is none.
  const Observations* cells() const { return tables.empty() ? nullptr : &tables[0]->cells; }
};

struct Result {
  AnyRecord values;
  Diagnostics diagnostics;
  std::vector<Fitted> models;
  Pages pages;
  BitMatrix rows;  // Those that were drawn.
};

// What an operation takes, as bits. Most bring a group of options.
enum Takes : uint16_t {
  kModel = 1,
  kCommunities = 2,
  kTable = 4,
  kOptionalTable = 8,
  kSeveralTables = 16,
  kAnyTable = kTable | kOptionalTable | kSeveralTables,
  kWeights = 32,
  kFit = 64,
  kRefits = 128,  // The options of a fit, but for hidden units, a search and a bootstrap.
  kInference = 256,
  kProbabilities = 512,
};

struct Operation {
  std::string_view name;
  Result (*run)(const Context& context, const Request& request);
  unsigned takes = 0;
  std::vector<Option> (*declare)(Request& request) = nullptr;  // Its own options.
  void (*prepare)(Request& request) = nullptr;                 // Its own part of Prepare.
  std::span<const std::string_view> figures;                   // The first is the default.
};

std::span<const Operation> Operations();
const Operation& OperationNamed(std::string_view name);

// An operation's options are those of its work and those of reading. They point into `request`.
std::vector<Option> WorkOptions(const Operation& operation, Request& request);
std::vector<Option> ReadingOptions(unsigned takes, Request& request);

// Call it with the model in place, before any table is read. It throws InputError for what is
// wrong whatever the data, and settles how the tables are read.
void Prepare(const Operation& operation, Request& request);

// `should_stop`, which may be empty, with the request's limit on the time since its first call.
std::function<bool()> WithTimeLimit(const Request& request, std::function<bool()> should_stop);

// With the variables and codings of the request's model, if it has one.
Dataset ReadTable(const Request& request, const TableSource& source);
// Rows that are read as the request's table was, with its variables and codings.
Dataset ReadValidation(Request request, const TableSource& source);
Fitted ReadFitted(Input input);

// Such as " 25%, choosing edges, about 30.0 s left".
std::string ProgressText(double share, double left_s, std::string_view what);

Option ImageShapeOption(Request& request);

// The rows of Operations(), from fits.cc, networks.cc, queries.cc and models.cc.
std::vector<Operation> FitOperations();
std::vector<Operation> NetworkOperations();
std::vector<Operation> QueryOperations();
std::vector<Operation> ModelOperations();

inline Option LabelsOption(Request& request) {
  return {"labels", &request.labels, "Use the data's own labels rather than 0 and 1"};
}

}  // namespace boltzlab::services

#endif  // BOLTZLAB_API_SERVICES_SERVICES_H_
