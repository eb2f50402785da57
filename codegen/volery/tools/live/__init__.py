"""`volery live`: builds a program at each save, and hands the builds to runtime/host/host.c."""
