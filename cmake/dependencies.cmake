find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Eigen3 REQUIRED NO_MODULE)  # Asked for 3.4, Eigen 5 would say that it does not match.
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Eigen ${Eigen3_VERSION} is older than 3.4")
endif()
find_package(fmt 9 REQUIRED)
find_package(hwy 1.0.3 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# Eigen must not start threads inside a task, nor size its blocks by the caches of the CPU it
# runs on: that would change the order of its sums, and so the tables, from machine to machine.
set_property(TARGET Eigen3::Eigen APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
             EIGEN_DONT_PARALLELIZE EIGEN_NO_CPUID)

if(BOLTZLAB_PROGRAM)
  find_package(cereal REQUIRED)
  find_package(CLI11 2.1 REQUIRED)
  find_package(CURL REQUIRED)
  find_package(LibArchive REQUIRED)
  find_package(OpenMP REQUIRED)
  find_package(OpenSSL 3 REQUIRED)
  find_package(pugixml 1.11 REQUIRED)
  find_package(tomlplusplus 3.3 REQUIRED)

  # Debian's ReadStat has no pkg-config file.
  find_path(READSTAT_INCLUDE_DIR readstat.h REQUIRED)
  find_library(READSTAT_LIBRARY readstat REQUIRED)
  add_library(readstat::readstat UNKNOWN IMPORTED)
  set_target_properties(readstat::readstat PROPERTIES IMPORTED_LOCATION ${READSTAT_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${READSTAT_INCLUDE_DIR})
endif()
if(BOLTZLAB_PROGRAM AND BOLTZLAB_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(BOLTZLAB_TESTS)
  find_package(GTest 1.12 REQUIRED)
  include(GoogleTest)
endif()
if(BOLTZLAB_BENCHMARKS)
  find_package(benchmark 1.7 REQUIRED)
endif()
