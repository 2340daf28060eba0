"""Train a transliterator, and add it to a bundle."""
