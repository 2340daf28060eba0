"""Language detection, for a text and for each word."""
