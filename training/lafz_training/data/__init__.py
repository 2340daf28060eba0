"""Corpora, labelled files, vocabularies and generated spelling errors."""
