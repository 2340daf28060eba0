"""Step 3: find more suspects, and score all of them again among their neighbours."""
