# Each layer may use only those above it. The harness and the claims see no Boltzmann machine.
boltzlab_layer(experiments/harness OPTIMISE 1 USES kernels PUBLIC cereal::cereal
  PRIVATE nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX OpenSSL::Crypto TBB::tbb
          tomlplusplus::tomlplusplus)
boltzlab_layer(experiments/claims OPTIMISE 1 USES harness report PRIVATE Boost::headers)
boltzlab_layer(experiments/datasets OPTIMISE 1 USES harness io PRIVATE CURL::libcurl LibArchive::LibArchive)
boltzlab_layer(experiments/studies ONE_BATCH OPTIMISE 1 USES claims datasets core bounds)
boltzlab_layer(experiments/run OPTIMISE 1 USES studies PRIVATE nlohmann_json::nlohmann_json)

# Every report says what the study `layers` gave, though few runs have the time for it.
set(stored ${PROJECT_SOURCE_DIR}/results/layers/tables/claims.csv)
if(EXISTS ${stored})
  file(READ ${stored} layer_claims)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stored})
endif()
file(CONFIGURE OUTPUT layer_claims.cc @ONLY CONTENT [[
#include <string_view>
namespace boltzlab { std::string_view StoredLayerClaims() { return R"csv(@layer_claims@)csv"; } }
]])
target_sources(boltzlab_run PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/layer_claims.cc)

set(build_info ${CMAKE_CURRENT_BINARY_DIR}/build_info.cc)
string(TOUPPER "CMAKE_CXX_FLAGS_${CMAKE_BUILD_TYPE}" type_flags)
string(JOIN ", " libraries "oneTBB ${TBB_VERSION}" "Highway ${hwy_VERSION}" "Eigen ${Eigen3_VERSION}"
       "Boost ${Boost_VERSION}" "fmt ${fmt_VERSION}")
add_custom_target(boltzlab_build_info BYPRODUCTS ${build_info} VERBATIM
  COMMENT "Taking the digest of the sources"
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_info}
          -DVERSION=${PROJECT_VERSION} "-DLIBRARIES=${libraries}"
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          "-DFLAGS=${CMAKE_CXX_FLAGS} ${${type_flags}}"
          -P ${PROJECT_SOURCE_DIR}/cmake/build_info.cmake)
target_sources(boltzlab_harness PRIVATE ${build_info})
add_dependencies(boltzlab_harness boltzlab_build_info)
