quern_library(ir quern_target)
