# It draws what it is given: it can read a model, and cannot reach inference or learning.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
boltzlab_layer(report OPTIMISE 1 USES io PRIVATE Boost::headers PkgConfig::utf8proc)
