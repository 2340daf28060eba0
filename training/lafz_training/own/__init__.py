"""Models from a user's own files, with no recipe to write."""
