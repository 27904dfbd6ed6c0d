quern_library(opt quern_ir)
