"""From requests to answers: the list of jobs, loading, routing, and work in slices."""
