"""Model to plan: what runs in which order, and where data lives.

`steps` says what the runtime runs, `fusion` which steps may share a pass over the rows, `schedule` cuts them into
stages, and `layout` gives `ids` to everything that the generated tables refer to. `description` is for the
inspector.
"""
