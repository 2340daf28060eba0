"""Train Lafz's models and export them as bundles."""
