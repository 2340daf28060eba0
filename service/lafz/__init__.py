"""Next-word prediction, spelling and classification for Bengali, Hindi and Roman Urdu."""
