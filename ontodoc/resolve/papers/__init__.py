"""Which claims are about one paper, and what they add up to."""
