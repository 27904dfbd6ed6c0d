quern_library(base)
