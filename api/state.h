// What the public classes hold, and the translations between their types and those of core/.
#ifndef BOLTZLAB_API_STATE_H_
#define BOLTZLAB_API_STATE_H_

#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "boltzlab/boltzlab.h"
#include "core/analyze/bootstrap.h"
#include "core/analyze/groups.h"
#include "core/io/frame.h"
#include "core/io/result_table.h"
#include "core/model/centralities.h"
#include "core/workflow/inference_options.h"

namespace boltzlab {

struct Data::State : DataTable {
  // Settles what the weights mean, and whose group each row is of.
  static std::shared_ptr<const State> Of(LabelledTable table, const Options& options);

  std::string by;
  GroupLabels groups;
};

struct Model::State : BootstrapResult {
  static std::shared_ptr<const State> Read(Input input);

  // Throw std::invalid_argument, in the name of `caller`: the first unless the model is from Fit,
  // and the second unless `rows` has its variables.
  const DataTable& FittedData(std::string_view caller) const;
  const Observations& CellsOf(const DataTable& rows, std::string_view caller) const;

  // What it was fitted to, and how.
  std::shared_ptr<const DataTable> data;
  FitOptions options;
  Communities communities;
};

// On the way in: options.cc.
ReadOptions ReadOptionsOf(const Data::Options& options);
Frame FrameOf(const std::vector<Data::Column>& columns, size_t rows);
FitOptions FitOptionsOf(const Model::Options& given, std::span<const Variable> variables);
InferenceOptions InferenceOptionsOf(const Model::Inference& given);
Controls ControlsOf(const Model::Control& control);

template <class Work>
auto RunUnder(const Model::Control& control, Work work) {
  std::invoke_result_t<Work, const Context&> result;
  Context::Run(ControlsOf(control), [&](const Context& context) { result = work(context); });
  return result;
}

// On the way out: results.cc. An option is spelled as an assignment to the member of its name.
std::vector<std::string> Notices(const Diagnostics& diagnostics);
std::vector<Data::Diagnostic> Published(const Diagnostics& diagnostics);
Data::Table Published(ResultTable table, const Diagnostics& diagnostics = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_API_STATE_H_
