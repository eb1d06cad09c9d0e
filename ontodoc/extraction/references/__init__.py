"""A printed reference, parsed into a record."""
