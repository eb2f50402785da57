"""The checker: syntax tree to model. Each module reports all that it finds, and leaves out what is wrong."""
