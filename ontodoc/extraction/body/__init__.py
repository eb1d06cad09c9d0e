"""The whole of a paper: its sections, its captions and the entries of its reference lists."""
