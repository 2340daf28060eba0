"""Next word: the network guesses, and the corpus's counts and the caller's text revise it."""
