complete --keep-order --exclusive --command solrctl --arguments "(SOLRCTL_COMPLETE=fish solrctl -- (commandline --current-process --tokenize --cut-at-cursor) (commandline --current-token))"
