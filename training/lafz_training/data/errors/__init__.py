"""Spelling errors: real ones from the data, and generated ones."""
