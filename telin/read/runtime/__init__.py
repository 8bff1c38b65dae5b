"""Transformers on ONNX Runtime. Torch is needed once for each model, to export it."""
