"""Spelling: find candidates, rank them alone, weigh them in context, and decide."""
