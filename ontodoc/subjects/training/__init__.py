"""Fitting and evaluating subject classifiers. Only this part needs SciPy and scikit-learn."""
