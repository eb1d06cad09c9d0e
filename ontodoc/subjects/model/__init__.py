"""One scheme's trained classifier and its parts. NumPy is all that they need."""
