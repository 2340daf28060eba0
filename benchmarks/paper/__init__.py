"""The comparisons of the CoCNN paper, as far as a CPU allows."""
