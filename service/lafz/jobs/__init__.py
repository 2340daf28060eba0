"""Next word, spelling, classification and fill-mask: plain Python, with no HTTP."""
