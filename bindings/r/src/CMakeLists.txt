cmake_minimum_required(VERSION 3.21)
project(boltzlab_r LANGUAGES CXX)

if(DEFINED ENV{BOLTZLAB_LIBRARY})  # A libboltzlab.so that was built from these sources.
  add_library(boltzlab::boltzlab SHARED IMPORTED)
  set_target_properties(boltzlab::boltzlab PROPERTIES IMPORTED_LOCATION "$ENV{BOLTZLAB_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/engine/api/include)
else()
  # engine/ holds links to the repository's sources, which `R CMD build` turns into copies.
  set(BOLTZLAB_SHARED OFF CACHE BOOL "")
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_subdirectory(engine)
endif()
find_package(Threads REQUIRED)

# cpp11::cpp_register() writes cpp11.cpp.
add_library(boltzlab_r MODULE calls.cc from_r.cc to_r.cc cpp11.cpp)
set_target_properties(boltzlab_r PROPERTIES PREFIX "" OUTPUT_NAME boltzlab SUFFIX .so UNITY_BUILD ON)
target_compile_features(boltzlab_r PRIVATE cxx_std_20)
target_compile_options(boltzlab_r PRIVATE -O1)
target_include_directories(boltzlab_r SYSTEM PRIVATE ${R_INCLUDE_DIR} ${CPP11_INCLUDE_DIR})
target_link_libraries(boltzlab_r PRIVATE boltzlab::boltzlab Threads::Threads ${R_LIBRARIES})
if(NOT APPLE)
  target_link_options(boltzlab_r PRIVATE LINKER:--exclude-libs,ALL)
endif()
