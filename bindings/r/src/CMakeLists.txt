cmake_minimum_required(VERSION 3.21)
project(boltzlab_r LANGUAGES CXX)

if(DEFINED ENV{BOLTZLAB_LIBRARY})  # A libboltzlab.so that was built from these sources.
  add_library(boltzlab::boltzlab SHARED IMPORTED)
  set_target_properties(boltzlab::boltzlab PROPERTIES IMPORTED_LOCATION "$ENV{BOLTZLAB_LIBRARY}")
else()
  # engine/ holds links to the repository's sources, which `R CMD build` turns into copies.
  set(BOLTZLAB_SHARED OFF CACHE BOOL "")
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_subdirectory(engine)
endif()
find_package(Threads REQUIRED)

add_library(boltzlab_r MODULE call.cc)
set_target_properties(boltzlab_r PROPERTIES PREFIX "" OUTPUT_NAME boltzlab SUFFIX .so)
target_compile_features(boltzlab_r PRIVATE cxx_std_20)
target_compile_options(boltzlab_r PRIVATE -O1)
target_include_directories(boltzlab_r PRIVATE engine)
target_include_directories(boltzlab_r SYSTEM PRIVATE ${R_INCLUDE_DIR} ${CPP11_INCLUDE_DIR})
target_link_libraries(boltzlab_r PRIVATE boltzlab::boltzlab Threads::Threads ${R_LIBRARIES})
if(NOT APPLE)
  target_link_options(boltzlab_r PRIVATE LINKER:--exclude-libs,ALL)
endif()
