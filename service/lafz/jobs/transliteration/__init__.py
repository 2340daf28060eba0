"""Transliteration, from Roman letters to the script of a language and back."""
