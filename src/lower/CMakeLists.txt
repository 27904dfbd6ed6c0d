quern_library(lower quern_ast quern_ir)
