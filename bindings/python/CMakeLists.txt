# The extension module. pip builds it, through the pyproject.toml at the root.
cmake_minimum_required(VERSION 3.21)
project(boltzlab_python LANGUAGES CXX)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

set(BOLTZLAB_LIBRARY "" CACHE FILEPATH "A libboltzlab.so of this tree, to use instead of building one")
if(BOLTZLAB_LIBRARY)
  add_library(boltzlab::boltzlab SHARED IMPORTED)
  set_target_properties(boltzlab::boltzlab PROPERTIES IMPORTED_LOCATION ${BOLTZLAB_LIBRARY})
else()
  set(BOLTZLAB_SHARED OFF)
  set(BOLTZLAB_ALL_TARGETS ON)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_subdirectory(${root} library EXCLUDE_FROM_ALL)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED CONFIG)
find_package(Threads REQUIRED)
file(STRINGS ${root}/CMakeLists.txt version REGEX "^project")
string(REGEX MATCH "[0-9.]+" version "${version}")

Python_add_library(_native MODULE WITH_SOABI native/module.cc)
target_compile_features(_native PRIVATE cxx_std_20)
target_include_directories(_native PRIVATE ${root})
target_compile_definitions(_native PRIVATE PACKAGE_VERSION="${version}")
target_compile_options(_native PRIVATE -Wall -Wextra -Wshadow $<$<CONFIG:Release>:-O1>)
target_link_libraries(_native PRIVATE boltzlab::boltzlab pybind11::headers Threads::Threads)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_native PROPERTIES CXX_VISIBILITY_PRESET hidden INSTALL_RPATH $ORIGIN/lib)

# The wheel carries every library but those that NumPy's own wheel expects of a system.
install(TARGETS _native RUNTIME_DEPENDENCY_SET needed DESTINATION boltzlab)
install(RUNTIME_DEPENDENCY_SET needed DESTINATION boltzlab/lib
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|gcc_s|m|pthread|rt|stdc\\+\\+|z)\\.so")
