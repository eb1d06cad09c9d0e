"""The models that read a whole paper: their training data, their training, and their speed."""
