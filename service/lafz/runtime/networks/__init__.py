"""The language model, and the classifiers' inputs."""
