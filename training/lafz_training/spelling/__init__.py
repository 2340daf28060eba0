"""Train the spell checker on top of an exported language model."""
