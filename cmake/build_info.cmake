# Runs at every build, and rewrites OUTPUT only if something in it has changed. The digest covers all
# that can change a task's result, so the result store never serves one from other code.
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/core/*.h ${ROOT}/core/*.cc ${ROOT}/core/*.txt
     ${ROOT}/experiments/*.h ${ROOT}/experiments/*.cc ${ROOT}/experiments/*.txt ${ROOT}/cmake/*.cmake)
list(FILTER files EXCLUDE REGEX "(_test\\.cc|/testing\\.h)$")
set(all "${COMPILER} ${FLAGS} ${LIBRARIES}")
foreach(file IN LISTS files ITEMS CMakeLists.txt)
  file(SHA256 ${ROOT}/${file} digest)
  string(APPEND all " ${file} ${digest}")
endforeach()
string(SHA256 code "${all}")

set(commit unknown)
set(dirty false)
find_package(Git QUIET)
if(GIT_FOUND AND EXISTS ${ROOT}/.git)
  execute_process(COMMAND ${GIT_EXECUTABLE} -C ${ROOT} rev-parse HEAD RESULT_VARIABLE failed
                  OUTPUT_VARIABLE head OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND ${GIT_EXECUTABLE} -C ${ROOT} --no-optional-locks status --porcelain
                          -- . ":!results" OUTPUT_VARIABLE changes ERROR_QUIET)
  if(NOT failed)
    set(commit ${head})
  endif()
  if(NOT changes STREQUAL "")
    set(dirty true)
  endif()
endif()

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "experiments/harness/build_info.h"

boltzlab::BuildInfo boltzlab::ThisBuild() {
  return {"@VERSION@", "@commit@", @dirty@, "@code@", "@COMPILER@", "@LIBRARIES@"};
}
]])
