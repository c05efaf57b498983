// What the public classes hold, and the translations between their types and those of the services.
#ifndef BOLTZLAB_API_STATE_H_
#define BOLTZLAB_API_STATE_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "api/services/services.h"
#include "boltzlab/boltzlab.h"

namespace boltzlab {

struct Data::State : services::Dataset {
  static Data Of(Dataset data) { return Data(std::make_shared<State>(State{std::move(data)})); }
};

struct Model::State : services::Fitted {
  static Model Of(Fitted model) { return Model(std::make_shared<State>(State{std::move(model)})); }
};

// On the way in: options.cc. Each that takes the name of an operation runs it.
using DataPointer = std::shared_ptr<const services::Dataset>;
using ModelPointer = std::shared_ptr<const services::Fitted>;
services::Request RequestOf(const Data::Options& options, ModelPointer model = nullptr);
services::Result Perform(std::string_view name, services::Request request,
                         const Model::Control& control);
services::Result Perform(std::string_view name, services::Request request,
                         const Model::Options& options);
services::Result Perform(std::string_view name, services::Request request,
                         const Model::Inference& options);
TableSource FileSource(const std::string& path);
TableSource FrameSource(const std::vector<Data::Column>& columns, size_t rows);

// On the way out. An option is spelled as an assignment to the member of its name.
std::vector<std::string> Notices(const Diagnostics& diagnostics);
std::vector<Data::Diagnostic> Published(const Diagnostics& diagnostics);
Data::Table Published(const ResultTable& table, const Diagnostics& diagnostics = {});
// A byte for each bit, row after row.
std::vector<uint8_t> Unpacked(const BitMatrix& bits);
// From each variable to the `count` units from `first` on; and among those units.
std::vector<double> WeightsInto(const BoltzmannMachine& machine, size_t first, size_t count);
std::vector<Model::Edge> EdgesAmong(const NamedModel& model, size_t first, size_t count);

}  // namespace boltzlab

#endif  // BOLTZLAB_API_STATE_H_
