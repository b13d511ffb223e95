"""AKCISR: sequential recommendation with knowledge and collaborative information. See docs/models.md."""

from recommender.models.akcisr.config import AKCISRConfig
from recommender.models.akcisr.model import AKCISR

__all__ = ["AKCISR", "AKCISRConfig"]
