"""Backup, restore, unloading and exports."""

from typing import Literal

Export = Literal["failures", "watch", "materials", "triples", "histories", "derived", "orders", "fmea"]
