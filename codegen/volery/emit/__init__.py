"""Plan to C. `generate` is the entry point; the other modules work out the text that `templates/` lays out."""
