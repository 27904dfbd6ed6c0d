quern_library(debug quern_base)
