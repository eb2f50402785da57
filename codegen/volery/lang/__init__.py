"""Text to syntax tree. `loader` reads a root file and its imports, through `lexer` and `parser`."""
