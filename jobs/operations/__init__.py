"""Backup, restore, unloading and exports."""

from typing import Literal

Export = Literal["failures", "materials", "triples", "histories", "derived", "orders"]
