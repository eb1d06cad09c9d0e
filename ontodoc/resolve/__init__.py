"""Same paper, same person, same organization, and who cites whom."""
