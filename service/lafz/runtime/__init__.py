"""ONNX Runtime, the networks that run on it, and the CNNvec cache."""
