# The layers also go into the shared library, which shows none of their names.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# Each layer may use only those above it.
boltzlab_layer(core/base PUBLIC fmt::fmt PRIVATE Boost::headers)
boltzlab_layer(core/kernels USES base PRIVATE hwy::hwy TBB::tbb)
boltzlab_layer(core/data USES kernels)
boltzlab_layer(core/geometry USES data PRIVATE Eigen3::Eigen)
boltzlab_layer(core/model USES geometry)
boltzlab_layer(core/io USES model PRIVATE nlohmann_json::nlohmann_json PkgConfig::utf8proc ZLIB::ZLIB)
boltzlab_layer(core/infer USES model)
boltzlab_layer(core/learn USES infer PRIVATE PkgConfig::lbfgs)
boltzlab_layer(core/select USES learn)
boltzlab_layer(core/workflow USES select io)
boltzlab_layer(core/analyze USES workflow)
if(BOLTZLAB_PROGRAM)
  boltzlab_layer(core/bounds USES learn PRIVATE hwy::hwy)
  target_compile_definitions(boltzlab_bounds PRIVATE
    $<TARGET_PROPERTY:boltzlab_kernels,COMPILE_DEFINITIONS>)
endif()

# AVX3_DL, the only target with a vector popcount, is opt-in. SVE's vectors have no size, so they
# cannot be held in the arrays that block the kernels' loops: Arm runs NEON.
set(skipped "HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128")
if(BOLTZLAB_QUICK_BUILD)
  string(APPEND skipped "|HWY_SSE4|HWY_AVX3")
  # Tracking the scope of every inlined vector is most of a sanitized kernel's compile time.
  target_compile_options(boltzlab_kernels PRIVATE -fno-sanitize-address-use-after-scope)
endif()
target_compile_definitions(boltzlab_kernels PRIVATE HWY_WANT_AVX3_DL "HWY_DISABLED_TARGETS=(${skipped})")

add_library(boltzlab_core INTERFACE)
target_link_libraries(boltzlab_core INTERFACE boltzlab_analyze)
add_library(boltzlab::core ALIAS boltzlab_core)
