"""Step 4: decide what to flag, what to suggest and what to apply."""
