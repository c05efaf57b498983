# boltzlab_batch_kernels(TARGET SOURCES...)
#
# Highway includes a kernel's source once for each instruction set. This makes one source that it
# includes in the same way, and that stands for all of these.
function(boltzlab_batch_kernels target)
  set(batch ${CMAKE_CURRENT_BINARY_DIR}/${target}_vectors.cxx)
  set(itself "#undef HWY_TARGET_INCLUDE\n#define HWY_TARGET_INCLUDE \"${batch}\"\n")
  list(TRANSFORM ARGN REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
  string(JOIN "" text "${itself}#include <hwy/foreach_target.h>\n" ${includes} "${itself}")
  file(CONFIGURE OUTPUT ${batch} CONTENT "${text}" @ONLY)
  set_source_files_properties(${ARGN} PROPERTIES HEADER_FILE_ONLY ON)
  target_sources(${target} PRIVATE ${batch})
endfunction()

# boltzlab_batch(TARGET [GROUP])
#
# With BOLTZLAB_BATCHES, compiles the target's sources of one folder as one translation unit, which
# parses their headers once. So no two files of a folder may give one name to different things, even
# in unnamed namespaces. The kernels make a batch of their own. The sources in BOLTZLAB_APART stay
# apart, and are then quick to edit. With a GROUP, all of the target's folders count as one.
function(boltzlab_batch target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${BOLTZLAB_BATCHES} UNITY_BUILD_MODE GROUP)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")  # It takes a source in a batch for a header.
    set_target_properties(${target} PROPERTIES UNITY_BUILD_CODE_BEFORE_INCLUDE
                          "#pragma GCC diagnostic ignored \"-Wsubobject-linkage\"")
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(ARGC GREATER 1)
      set(group ${ARGV1})
    endif()
    file(STRINGS ${source} is_kernel REGEX "hwy/foreach_target.h")
    if(source IN_LIST BOLTZLAB_APART)
      continue()
    elseif(is_kernel)
      list(APPEND kernels ${source})
    else()
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  if(BOLTZLAB_BATCHES AND kernels)
    boltzlab_batch_kernels(${target} ${kernels})
  endif()
endfunction()

# boltzlab_optimise(TARGET LEVEL): lowers the level of an optimised build to -O<LEVEL>.
function(boltzlab_optimise target level)
  if(NOT BOLTZLAB_QUICK_BUILD)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O${level}>)
  endif()
endfunction()

# boltzlab_tests(NAME [GROUP group] SOURCES...): the program NAME_test.
function(boltzlab_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" "GROUP" "")
  add_executable(${name}_test ${tests_UNPARSED_ARGUMENTS})
  boltzlab_batch(${name}_test ${tests_GROUP})
  target_link_libraries(${name}_test PRIVATE GTest::gmock_main)
  # Unoptimised tests compile in half the time, and the work is in the libraries.
  target_compile_options(${name}_test PRIVATE -O0)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       DISCOVERY_TIMEOUT 60)
endfunction()

# boltzlab_layer(FOLDER [ONE_BATCH] [OPTIMISE level] [USES layers...] [PUBLIC libraries...]
#                [PRIVATE libraries...])
#
# Makes the library boltzlab_<last part of FOLDER> from the folder's sources. The source root is on
# no include path. Each layer instead publishes a directory that holds one link, to its own folder,
# so an #include of a layer that is not in USES does not compile. OPTIMISE is for a layer in which
# little time is spent. ONE_BATCH is for one whose subfolders share most of their headers.
#
# The folder's *_test.cc files become the program <layer>_test, which sees only what the layer sees.
function(boltzlab_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ONE_BATCH" "OPTIMISE" "USES;PUBLIC;PRIVATE")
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
  set(group "")
  if(arg_ONE_BATCH)
    set(group ${name})
  endif()
  boltzlab_batch(boltzlab_${name} ${group})
  if(DEFINED arg_OPTIMISE)
    boltzlab_optimise(boltzlab_${name} ${arg_OPTIMISE})
  endif()
  target_include_directories(boltzlab_${name} PUBLIC $<BUILD_INTERFACE:${view}>)
  target_link_libraries(boltzlab_${name} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  if(BOLTZLAB_TESTS AND tests)
    boltzlab_tests(${name} ${tests} GROUP ${group})
    target_link_libraries(${name}_test PRIVATE boltzlab_${name} ${arg_PRIVATE})
  endif()
endfunction()
