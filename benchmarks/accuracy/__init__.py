"""Score the shipped models and their peers on the same tokens."""
