# The layers also go into the shared library, which shows none of their names.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# Each layer may use only those above it.
boltzlab_layer(core/base PUBLIC fmt::fmt PRIVATE Boost::headers)
boltzlab_layer(core/kernels USES base PRIVATE boltzlab_highway TBB::tbb)
boltzlab_layer(core/data USES kernels)
boltzlab_layer(core/geometry USES data PRIVATE Eigen3::Eigen)
boltzlab_layer(core/model USES geometry)
boltzlab_layer(core/io USES model
  PRIVATE Iconv::Iconv nlohmann_json::nlohmann_json PkgConfig::utf8proc ZLIB::ZLIB)
boltzlab_layer(core/infer ONE_BATCH USES model)
boltzlab_layer(core/learn ONE_BATCH USES infer)
boltzlab_layer(core/select ONE_BATCH USES learn PRIVATE Boost::headers)
boltzlab_layer(core/workflow USES select io)
target_compile_definitions(boltzlab_workflow PRIVATE BOLTZLAB_VERSION="${PROJECT_VERSION}")
boltzlab_layer(core/analyze USES workflow)
if(BOLTZLAB_PROGRAM)
  boltzlab_layer(core/bounds USES learn PRIVATE boltzlab_highway)
endif()

if(BOLTZLAB_QUICK_BUILD)
  # Tracking the scope of every inlined vector is most of a sanitized kernel's compile time.
  target_compile_options(boltzlab_kernels PRIVATE -fno-sanitize-address-use-after-scope)
endif()

add_library(boltzlab_core INTERFACE)
target_link_libraries(boltzlab_core INTERFACE boltzlab_analyze)
add_library(boltzlab::core ALIAS boltzlab_core)
