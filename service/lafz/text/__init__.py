"""Tokens, normal forms and scripts: the one reading of text that training and serving share."""
