"""Next word, spelling and classification: plain Python, with no HTTP."""
