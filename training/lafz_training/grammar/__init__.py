"""Train the tagger that checks agreement."""
