"""Data that follows from a bundle and is kept: indexes on disk, and CNNvecs in Redis."""
