"""Next word: the network scores words, and the corpus's counts and the history rerank them."""
