if exists("b:did_ftplugin")
  finish
endif
let b:did_ftplugin = 1

setlocal comments=s1:/*,mb:*,ex:*/,:///,:// commentstring=//\ %s
setlocal expandtab shiftwidth=2 softtabstop=2 autoindent smartindent cinwords=
let b:undo_ftplugin = "setlocal com< cms< et< sw< sts< ai< si< cinw<"
