"""Small helpers that know nothing of languages or models."""
