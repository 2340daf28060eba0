"""Model bundles: the one thing that passes from training to serving."""
