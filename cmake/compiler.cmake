# The language, and the flags of every source.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add rounds differently, so only the kernels may ask for one, by name.
add_compile_options(-ffp-contract=off -fopenmp-simd -Wall -Wextra -Wshadow
                    -Wno-missing-field-initializers $<$<BOOL:${BOLTZLAB_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC 12 raises it falsely for "text" + std::string.
endif()
