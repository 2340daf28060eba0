"""Transliteration: a network proposes spellings, and counts and neighbours choose."""
