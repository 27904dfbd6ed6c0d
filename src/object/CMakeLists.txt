quern_library(object quern_base)
