# It draws what it is given, and sees no Boltzmann machine.
boltzlab_layer(report OPTIMISE 1 USES kernels PRIVATE Boost::headers)
