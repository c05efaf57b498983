cmake_minimum_required(VERSION 3.21)
project(boltzlab VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Reproduces two papers on Boltzmann machines")

option(BOLTZLAB_PROGRAM "Build the program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(BOLTZLAB_TESTS "Build the tests" OFF)
option(BOLTZLAB_BENCHMARKS "Build the benchmarks" OFF)
option(BOLTZLAB_FUZZERS "Build the libFuzzer targets, with Clang" OFF)
option(BOLTZLAB_MPI "Spread a run over MPI ranks, if MPI is found" ON)
option(BOLTZLAB_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add rounds differently, so only the kernels may ask for one, by name.
add_compile_options(-ffp-contract=off -fopenmp-simd -Wall -Wextra -Wshadow
                    -Wno-missing-field-initializers $<$<BOOL:${BOLTZLAB_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC 12 raises it falsely for "text" + std::string.
endif()

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
if(BOLTZLAB_TESTS)
  enable_testing()
endif()

add_subdirectory(core)
add_subdirectory(api)
if(BOLTZLAB_PROGRAM)
  add_subdirectory(experiments)
  add_subdirectory(cli)
endif()
if(BOLTZLAB_FUZZERS)
  add_subdirectory(fuzz)
endif()
if(BOLTZLAB_PROGRAM AND BOLTZLAB_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
