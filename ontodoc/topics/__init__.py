"""Topic models: what a collection is about, found with no labels."""
