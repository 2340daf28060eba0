"""ONNX Runtime: its sessions, and the device that they run on."""
