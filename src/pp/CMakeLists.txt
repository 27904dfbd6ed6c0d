quern_library(pp quern_diag quern_target)
