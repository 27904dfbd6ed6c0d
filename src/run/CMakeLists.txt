quern_library(run quern_pipeline)
