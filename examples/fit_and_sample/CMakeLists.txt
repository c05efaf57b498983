cmake_minimum_required(VERSION 3.21)
project(fit_and_sample CXX)

set(BOLTZLAB_GIT "" CACHE STRING "A git URL to build boltzlab from, instead of an installed copy")
set(BOLTZLAB_GIT_TAG main CACHE STRING "The branch, tag or commit to build")

if(BOLTZLAB_GIT)
  include(FetchContent)
  FetchContent_Declare(boltzlab GIT_REPOSITORY ${BOLTZLAB_GIT} GIT_TAG ${BOLTZLAB_GIT_TAG})
  FetchContent_MakeAvailable(boltzlab)
else()
  find_package(boltzlab 0.1 REQUIRED)
endif()

add_executable(fit_and_sample main.cc)
target_link_libraries(fit_and_sample PRIVATE boltzlab::boltzlab)
