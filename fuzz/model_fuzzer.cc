// Any bytes must give an InputError, or a model that is the same after saving and loading, and
// whose files in the other formats give that number of units or an InputError.
#include <cstdint>
#include <string_view>

#include "core/base/check.h"
#include "core/io/model_formats.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using boltzlab::Input;
  boltzlab::Diagnostics diagnostics;
  boltzlab::NamedModel model;
  try {
    model = ReadModel(Input::FromBytes("model", {reinterpret_cast<const char*>(bytes), size}),
                      diagnostics);
  } catch (const boltzlab::InputError&) {
    return 0;
  }
  const std::string json = ToJson(model);
  const boltzlab::NamedModel saved = ReadModel(Input::FromBytes("saved", json), diagnostics);
  // A file of spins may lack edges to hidden units, which a model file has with the weight 0.
  const bool gained_edges = saved.machine.edges().size() > model.machine.edges().size();
  boltzlab::Require(gained_edges ? ToJson(saved) == json : saved == model,
                    "the model changed on its way through a file");
  for (const char* format : {"uai", "qubo", "spins"}) {
    try {
      const std::string text = ModelText(model, format, "", diagnostics);
      const size_t units = ReadModel(Input::FromBytes(format, text), diagnostics).machine.units();
      boltzlab::Require(units == model.machine.units(), "{} changed the units", format);
    } catch (const boltzlab::InputError&) {
      continue;  // The format cannot hold the model's numbers or names.
    }
  }
  return 0;
}
