"""What /classify and /moderate share: reading a post, and scoring it with a classifier."""
