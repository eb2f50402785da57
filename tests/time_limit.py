"""The one limit on wall time, in seconds, for all that a test runs or waits for.

It is there to end a hang, so it lies far beyond what the slowest and busiest machine needs.
tests/support/meson.build reads it too.
"""

TIME_LIMIT = 1200
