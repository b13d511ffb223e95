"""AKGP: attentive knowledge graph perceptual propagation. docs/models.md maps the paper to the code."""

from recommender.models.akgp.config import AKGPConfig
from recommender.models.akgp.model import AKGP

__all__ = ["AKGP", "AKGPConfig"]
