# What every front end calls.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
boltzlab_layer(api/services OPTIMISE 1 USES core report)

# The one library that is installed. It is shared, so that its users need none of its dependencies'
# headers, and it shows only the names of its one header, and the call of the bindings.
option(BOLTZLAB_SHARED "A shared library; a static one is for linking into a binding" ON)
set(sources call.cc call_arguments.cc data.cc model.cc operations.cc options.cc results.cc)
if(BOLTZLAB_SHARED)
  add_library(boltzlab_api SHARED ${sources})
else()
  add_library(boltzlab_api STATIC ${sources})
endif()
add_library(boltzlab::boltzlab ALIAS boltzlab_api)
target_link_libraries(boltzlab_api PRIVATE boltzlab_services)
boltzlab_batch(boltzlab_api)
boltzlab_optimise(boltzlab_api 1)
if(BOLTZLAB_SHARED AND NOT APPLE)  # Apple's linker lacks the flag, which also hides the standard library's templates.
  target_link_options(boltzlab_api PRIVATE LINKER:--exclude-libs,ALL)
endif()
target_compile_features(boltzlab_api INTERFACE cxx_std_17)
target_include_directories(boltzlab_api PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(boltzlab_api PROPERTIES OUTPUT_NAME boltzlab EXPORT_NAME boltzlab
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(BOLTZLAB_TESTS)
  add_executable(api_test boltzlab_test.cc)
  target_link_libraries(api_test PRIVATE boltzlab::boltzlab GTest::gmock_main)
  target_compile_options(api_test PRIVATE -O0)
  target_compile_definitions(api_test PRIVATE BOLTZLAB_TESTDATA="${CMAKE_CURRENT_SOURCE_DIR}/testdata")
  gtest_discover_tests(api_test TEST_PREFIX api. DISCOVERY_MODE PRE_TEST)

  add_executable(released_program testdata/program-0.1.cc)
  target_link_libraries(released_program PRIVATE boltzlab::boltzlab)
  target_compile_options(released_program PRIVATE -O0 -Wmissing-field-initializers)
  set_target_properties(released_program PROPERTIES CXX_STANDARD 17)
  add_test(NAME api.AProgramAndModelsOfTheFirstReleaseStillWork
    COMMAND released_program ${CMAKE_CURRENT_SOURCE_DIR}/testdata saved.json)

  add_executable(fit_and_sample ../examples/fit_and_sample/main.cc)
  target_link_libraries(fit_and_sample PRIVATE boltzlab::boltzlab)
endif()
