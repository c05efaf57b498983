# boltzlab_highway: Highway, with the instruction sets that the kernels are compiled for. All code
# that shares the kernels' dispatch tables must link it.

# Highway's later AVX-512 targets add nothing that the kernels use.
set(useful AVX3_DL AVX3 AVX2 SSE4 NEON)

function(highway_mask result)
  list(TRANSFORM ARGN PREPEND HWY_)
  list(JOIN ARGN "|" mask)
  set(${result} ${mask} PARENT_SCOPE)
endfunction()

if(BOLTZLAB_ALL_TARGETS OR CMAKE_CROSSCOMPILING)
  set(wanted ${useful})
else()
  if(NOT DEFINED CACHE{BOLTZLAB_BEST_TARGET})
    try_run(failed compiled ${PROJECT_BINARY_DIR}/supported_targets
            ${CMAKE_CURRENT_LIST_DIR}/supported_targets.cc LINK_LIBRARIES hwy::hwy
            COMPILE_OUTPUT_VARIABLE log RUN_OUTPUT_VARIABLE supported)
    if(NOT compiled OR failed)
      message(FATAL_ERROR "Cannot ask Highway about this CPU:\n${log}\n${supported}")
    endif()
    list(JOIN useful "|" pattern)
    list(FILTER supported INCLUDE REGEX "^(${pattern})$")
    list(POP_FRONT supported best)
    set(BOLTZLAB_BEST_TARGET "${best}" CACHE STRING "The widest instruction set to compile for")
  endif()
  # AVX2 gives the bits of AVX-512, so a cluster's older nodes compute the same tables.
  set(wanted ${BOLTZLAB_BEST_TARGET} AVX2)
  list(REMOVE_DUPLICATES wanted)
endif()
message(STATUS "Vector targets: ${wanted}, and the baseline of any CPU")

# SVE's vectors have no size, so they cannot be held in the arrays that block the kernels' loops.
highway_mask(kept ${wanted} BASELINE_TARGETS)
highway_mask(sizeless SVE SVE2 SVE_256 SVE2_128)
add_library(boltzlab_highway INTERFACE)
target_link_libraries(boltzlab_highway INTERFACE hwy::hwy)
target_compile_definitions(boltzlab_highway INTERFACE
  HWY_WANT_AVX3_DL "HWY_DISABLED_TARGETS=(~(${kept})|${sizeless})")
