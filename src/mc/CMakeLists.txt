quern_library(mc quern_object quern_target)
