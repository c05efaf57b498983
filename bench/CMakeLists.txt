add_executable(boltzlab_bench
  inputs.cc kernels_bench.cc learners_bench.cc main.cc npy.cc suite.cc)
boltzlab_batch(boltzlab_bench)
target_include_directories(boltzlab_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(boltzlab_bench PRIVATE
  boltzlab::core boltzlab_bounds boltzlab_datasets benchmark::benchmark boltzlab_highway)

add_executable(analysis_simulation analysis_simulation.cc)
target_link_libraries(analysis_simulation PRIVATE boltzlab::core)
boltzlab_optimise(analysis_simulation 1)

add_executable(plain_annealer plain_annealer.cc)
target_link_libraries(plain_annealer PRIVATE boltzlab::core)

find_package(Python3 3.11 COMPONENTS Interpreter)
if(BOLTZLAB_TESTS AND Python3_FOUND)
  file(GLOB python_tests CONFIGURE_DEPENDS *_test.py)
  foreach(test ${python_tests})
    cmake_path(GET test STEM name)
    add_test(NAME bench.${name} COMMAND Python3::Interpreter -B ${test})
    set_tests_properties(bench.${name} PROPERTIES ENVIRONMENT
      "BOLTZLAB_BENCH=$<TARGET_FILE:boltzlab_bench>;BOLTZLAB_PROGRAM=$<TARGET_FILE:boltzlab>")
  endforeach()
endif()

add_executable(library_call matrix/call.cc)
target_link_libraries(library_call PRIVATE boltzlab::boltzlab)
boltzlab_optimise(library_call 0)
