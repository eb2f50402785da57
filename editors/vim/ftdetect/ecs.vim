autocmd BufRead,BufNewFile *.ecs set filetype=ecs
