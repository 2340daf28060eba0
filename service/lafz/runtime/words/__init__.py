"""The words that a model knows, and their counts."""
