add_executable(l1_ebic_driver l1_ebic_driver.cc)
target_link_libraries(l1_ebic_driver PRIVATE boltzlab::core boltzlab_datasets)
