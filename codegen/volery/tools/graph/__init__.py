"""Pictures of a schema: `build` says what is in one, and `notation` spells it."""
