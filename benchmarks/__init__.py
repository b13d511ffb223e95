"""Accuracy and speed, each figure beside its bar: `python -m benchmarks NAME`."""
