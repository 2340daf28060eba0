"""`lafz spellcheck`: find the files, check them, and report or write what was found."""
