import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from cypher.store import Reader, Store

T = TypeVar("T")


@dataclass
class Workspace:
    """A graph, and the folder that holds what is kept beside it."""

    home: Path
    store: Store
    _memory: dict[str, tuple[str | None, Any]] = field(default_factory=dict, repr=False)
    _memory_lock: threading.RLock = field(default_factory=threading.RLock, repr=False)

    def model_folder(self, run: str) -> Path:
        return self.home / "models" / run

    def remembered(self, name: str, graph: Reader, make: Callable[[], T]) -> T:
        """What `make` gives, worked out once for each revision of the graph."""
        revision, kept = graph.revision(), self._memory.get(name)
        if kept and kept[0] == revision:
            return kept[1]
        with self._memory_lock:
            if name not in self._memory or self._memory[name][0] != revision:
                self._memory[name] = revision, make()
            return self._memory[name][1]
