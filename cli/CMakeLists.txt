boltzlab_layer(cli USES run PRIVATE TBB::tbb)
if(MPI_FOUND)
  target_link_libraries(boltzlab_cli PRIVATE MPI::MPI_CXX)
  target_compile_definitions(boltzlab_cli PRIVATE BOLTZLAB_HAVE_MPI)
endif()

add_executable(boltzlab main.cc)
target_link_libraries(boltzlab PRIVATE boltzlab_cli CLI11::CLI11)
target_compile_definitions(boltzlab PRIVATE BOLTZLAB_VERSION="${PROJECT_VERSION}")
set_target_properties(boltzlab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(TARGET cli_test)
  # These tests run the program as a user would.
  add_dependencies(cli_test boltzlab)
  target_compile_definitions(cli_test PRIVATE BOLTZLAB_PROGRAM="$<TARGET_FILE:boltzlab>"
    BOLTZLAB_SOURCE="${PROJECT_SOURCE_DIR}"
    BOLTZLAB_MPIEXEC="$<$<BOOL:${MPI_FOUND}>:${MPIEXEC_EXECUTABLE}>")
endif()
