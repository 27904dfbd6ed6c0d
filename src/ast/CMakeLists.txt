quern_library(ast quern_diag quern_target)
