"""Step 1: find the words that a rare word may stand for."""
