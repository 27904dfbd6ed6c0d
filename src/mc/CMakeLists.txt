quern_library(mc quern_object)
