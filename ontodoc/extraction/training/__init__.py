"""Fitting and evaluating the extractor. Only this part needs SciPy and scikit-learn."""
