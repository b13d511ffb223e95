"""Sharing the cores, among blocks of work and the libraries' own threads."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TypeVar

from threadpoolctl import threadpool_limits

S = TypeVar("S")
T = TypeVar("T")

MOST_THREADS = 6
"""Each holds a block in memory."""
_limit: ContextVar[int] = ContextVar("threads", default=0)


def cores() -> int:
    """How many threads the work at hand may use."""
    named = os.environ.get("OMP_NUM_THREADS", "")
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _limit.get() or (int(named) if named.isdecimal() else 0) or allowed or 1


@contextmanager
def limited_threads(count: int) -> Iterator[None]:
    """Holds for `in_threads`, for NumPy's products, and for PyTorch where that is in use."""
    with ExitStack() as stack:
        stack.callback(_limit.reset, _limit.set(count))
        stack.enter_context(threadpool_limits(count, "blas"))
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(count)
        yield


def in_threads(work: Callable[[S], T], blocks: Sequence[S]) -> Iterator[T]:
    """`map`, for work that is mostly outside Python, and that draws on no global random state."""
    count = min(cores(), len(blocks), MOST_THREADS)
    if count < 2:
        yield from map(work, blocks)
        return
    share = cores() // count
    pool = ThreadPoolExecutor(count, initializer=_limit.set, initargs=(share,))
    with limited_threads(share), threadpool_limits(1, "blas"), pool:
        yield from pool.map(work, blocks)
