quern_library(target quern_base)
