"""What the benchmarks of the two papers share: protocols, timing, peers and reports."""
