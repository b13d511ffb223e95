from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done and the most steps that it may take."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""
