"""Fit the parts round a bundle's exported networks: n-grams, rankers and sparse branches."""
