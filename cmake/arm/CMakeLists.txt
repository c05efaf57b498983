# The kernels and their tests alone, cross-built for 64-bit Arm. scripts/test_arm.sh runs them.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
project(boltzlab_arm LANGUAGES CXX)

set(CMAKE_BUILD_TYPE Release)
set(BOLTZLAB_BATCHES ON)
set(BOLTZLAB_WERROR ON)
foreach(package fmt GTest hwy TBB)
  find_package(${package} REQUIRED CONFIG)
endforeach()
include(GoogleTest)
include(../compiler.cmake)
add_compile_options(-Wno-psabi)  # Notes on calls that changed in GCC 10.
include(../vector_targets.cmake)
include(../layers.cmake)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
file(GLOB sources CONFIGURE_DEPENDS
     ${root}/core/base/*.cc ${root}/core/kernels/*.cc ${root}/core/bounds/gradients*.cc)
set(tests ${sources})
list(FILTER tests INCLUDE REGEX "_test\\.cc$")
list(FILTER sources EXCLUDE REGEX "_test\\.cc$")

add_library(kernels STATIC ${sources})
boltzlab_batch(kernels)
target_include_directories(kernels PUBLIC ${root})
target_link_libraries(kernels PUBLIC boltzlab_highway fmt::fmt TBB::tbb)
boltzlab_tests(arm ${tests})
target_link_libraries(arm_test PRIVATE kernels)
