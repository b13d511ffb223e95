from typing import Any


class Finding(dict[str, Any]):
    """One reason in a result's cell: figures for a program, and under `text` the same for a person."""

    def __str__(self) -> str:
        return self["text"]
