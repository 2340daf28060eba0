"""Classification: a network and a sparse branch, with their logits added."""
