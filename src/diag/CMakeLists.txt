quern_library(diag quern_base)
