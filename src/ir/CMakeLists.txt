quern_library(ir quern_target quern_debug)
