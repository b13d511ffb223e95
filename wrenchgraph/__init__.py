"""Failure and material rankings on a knowledge graph."""
