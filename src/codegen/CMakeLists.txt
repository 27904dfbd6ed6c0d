quern_library(codegen quern_ir quern_mc quern_diag)
