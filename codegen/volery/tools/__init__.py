"""What the subcommands other than `gen` and `check` do with a tree, a model, a plan or a snapshot."""
