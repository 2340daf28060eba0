"""Train the detector of languages in Latin letters."""
