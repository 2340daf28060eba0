"""Grammar and punctuation: exact rules, and a tagger for agreement."""
