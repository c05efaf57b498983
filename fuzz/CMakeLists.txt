# scripts/fuzz.sh builds and runs these.
foreach(name readers model)
  add_executable(${name}_fuzzer ${name}_fuzzer.cc)
  target_link_libraries(${name}_fuzzer PRIVATE boltzlab_model)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()
