"""One folder for each job: its request, its answer and its code, with no HTTP."""
