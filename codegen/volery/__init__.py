"""A schema compiler for entity component systems in C."""

__version__ = "0.1.0"
