// Any bytes must give an InputError, or a model that is the same after saving and loading.
#include <cstdint>
#include <string_view>

#include "core/base/check.h"
#include "core/io/model_file.h"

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
  boltzlab::Require(ReadModel(Input::FromBytes("saved", ToJson(model)), diagnostics) == model,
                    "the model changed on its way through a file");
  return 0;
}
