boltzlab_layer(sheets OPTIMISE 1 USES io
  PRIVATE LibArchive::LibArchive pugixml::pugixml readstat::readstat)
