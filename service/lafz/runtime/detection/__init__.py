"""Which language a text and each of its words are in."""
