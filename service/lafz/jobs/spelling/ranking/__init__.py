"""Step 2: score each candidate without its context."""
