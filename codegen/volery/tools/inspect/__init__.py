"""`volery inspect`: a page that shows a running program or snapshots."""
