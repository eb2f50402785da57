"""Works out the C that the templates lay out."""
