"""Fading counts as of any day, in memory that grows with the events alone."""

from functools import cached_property

import numpy as np

HALF_LIVES = np.array([1, 5, 30, 180, np.inf])
RATES = np.log(2) / HALF_LIVES
NEVER = 2**15  # the days since something that has not happened
_FORGOTTEN = 60.0  # nats of decay after which nothing is left, even of a million events
_DAY_BITS = 18
_FADE = np.exp(-np.arange(NEVER + 1)[:, None] * RATES).astype(np.float32)
_FADE[_FADE < 1e-12] = 0  # denormal numbers are slow
_FADE[NEVER] = 0


class Tally:
    """Events counted under whole-number keys, at every half-life."""

    def __init__(self, keys: np.ndarray, days: np.ndarray) -> None:
        entries, counts = np.unique(_entry(keys, days), return_counts=True)
        self._entries = np.append(np.iinfo(np.int64).min // 2, entries)  # so that each has one before it
        gaps = np.diff(self._entries)
        starts = np.diff(self._entries >> _DAY_BITS) > 0
        # count[i] = count[i - 1] * fade + new[i], as one running sum in logarithms over a clock
        # that jumps far enough at each key for the keys before it to vanish.
        ticks = np.where(starts, _FORGOTTEN, np.minimum(RATES[:, None] * gaps, _FORGOTTEN))
        clock = ticks.cumsum(axis=1)
        faded = np.exp(np.logaddexp.accumulate(clock + np.log(counts), axis=1) - clock)
        self._counts = np.vstack([np.zeros(len(RATES)), faded.T]).astype(np.float32)

    @cached_property
    def keys(self) -> np.ndarray:
        """Those that were ever counted, in order."""
        return np.unique(self._entries[1:] >> _DAY_BITS)

    def before(self, keys: np.ndarray, days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From earlier days alone: [..., half-lives] each key's counts, and [...] the days since its last."""
        asked = _entry(keys, days)
        latest = np.searchsorted(self._entries, asked) - 1
        found = self._entries[latest]
        gaps = np.where(found >> _DAY_BITS == keys, np.minimum(asked - found, NEVER - 1), NEVER)
        return self._counts.take(latest, axis=0) * _FADE.take(gaps, axis=0), gaps


def _entry(keys: np.ndarray, days: np.ndarray) -> np.ndarray:
    return (keys.astype(np.int64) << _DAY_BITS) + (days + 2 ** (_DAY_BITS - 1))
