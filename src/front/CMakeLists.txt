quern_library(front quern_pp quern_ast)
