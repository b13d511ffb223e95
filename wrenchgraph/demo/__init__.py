"""A simulated automotive parts plant, to try wrenchgraph on. Nothing in it is a real record."""

from wrenchgraph.demo.simulation import simulate

__all__ = ["simulate"]
