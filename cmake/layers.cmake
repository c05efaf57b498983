# boltzlab_layer(FOLDER [USES layers...] [PUBLIC libraries...] [PRIVATE libraries...])
#
# Makes the library boltzlab_<last part of FOLDER> from the folder's sources. The source root is on
# no include path. Each layer instead publishes a directory that holds one link, to its own folder,
# so an #include of a layer that is not in USES does not compile.
#
# The folder's *_test.cc files become the program <layer>_test, which sees only what the layer sees.
function(boltzlab_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PUBLIC;PRIVATE")
  cmake_path(GET folder FILENAME name)
  cmake_path(GET folder PARENT_PATH parent)
  set(view ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${view}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cc)
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cc$")
  list(FILTER sources EXCLUDE REGEX "(_test|/main)\\.cc$")
  list(TRANSFORM arg_USES PREPEND boltzlab_)

  add_library(boltzlab_${name} STATIC ${sources})
  target_include_directories(boltzlab_${name} PUBLIC $<BUILD_INTERFACE:${view}>)
  target_link_libraries(boltzlab_${name} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  if(BOLTZLAB_TESTS AND tests)
    add_executable(${name}_test ${tests})
    target_link_libraries(${name}_test PRIVATE boltzlab_${name} ${arg_PRIVATE} GTest::gmock_main)
    # Unoptimised tests compile in half the time, and the work is in the libraries.
    target_compile_options(${name}_test PRIVATE -O0)
    gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
  endif()
endfunction()
