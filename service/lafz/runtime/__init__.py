"""ONNX Runtime, the networks that run on it, and the CNNvec cache."""

import os

# ONNX Runtime's builds report their use to Microsoft unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
