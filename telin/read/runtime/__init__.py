"""Transformers on ONNX Runtime. Torch is needed only to export a user's own."""
