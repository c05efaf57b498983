testthat::test_check("boltzlab")
