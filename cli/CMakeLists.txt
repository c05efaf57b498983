boltzlab_layer(cli OPTIMISE 1 USES run services PRIVATE boltzlab_sheets TBB::tbb)
# The headers of the services need those of the inner layers, so the include path cannot hide them.
add_custom_command(TARGET boltzlab_cli PRE_LINK VERBATIM
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND sh -c "! grep -rnE --exclude='*_test.cc' 'include .core/(data|geometry|model|infer|learn|select)/' ."
  COMMENT "Checking that the program includes no inner layer of core/")
if(MPI_FOUND)
  target_link_libraries(boltzlab_cli PRIVATE MPI::MPI_CXX)
  target_compile_definitions(boltzlab_cli PRIVATE BOLTZLAB_HAVE_MPI)
endif()

add_executable(boltzlab main.cc)
boltzlab_optimise(boltzlab 0)
# The linker keeps the first copy of a template, so without this the whole program would use the
# unoptimised std::string of main.cc.
target_compile_options(boltzlab PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fwhole-program>)
target_link_libraries(boltzlab PRIVATE boltzlab_cli CLI11::CLI11)
target_compile_definitions(boltzlab PRIVATE BOLTZLAB_VERSION="${PROJECT_VERSION}")
set_target_properties(boltzlab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(TARGET cli_test)
  # These tests run the program as a user would.
  add_dependencies(cli_test boltzlab)
  target_link_libraries(cli_test PRIVATE boltzlab::boltzlab)
  target_compile_definitions(cli_test PRIVATE BOLTZLAB_PROGRAM="$<TARGET_FILE:boltzlab>"
    BOLTZLAB_SOURCE="${PROJECT_SOURCE_DIR}"
    BOLTZLAB_MPIEXEC="$<$<BOOL:${MPI_FOUND}>:${MPIEXEC_EXECUTABLE}>")
endif()

if(BOLTZLAB_TESTS)
  # Selenium is a system package, which the first python3 on the PATH may not see.
  find_program(BOLTZLAB_SYSTEM_PYTHON python3 HINTS /usr/bin)
  add_test(NAME cli.ReportInABrowser
    COMMAND ${BOLTZLAB_SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/report_browser_test.py
            $<TARGET_FILE:boltzlab>)
endif()
