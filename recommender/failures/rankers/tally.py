"""Fading counts as of any day, in memory that grows with the events alone."""

import numpy as np
from scipy.linalg.blas import dtbsv

HALF_LIVES = np.array([1, 5, 30, 180, np.inf])
RATES = np.log(2) / HALF_LIVES
NEVER = 2**15  # the days since something that has not happened
_DAY_BITS = 18
_FADE = np.exp(-np.arange(NEVER + 1)[:, None] * RATES).astype(np.float32)
_FADE[_FADE < 1e-12] = 0  # denormal numbers are slow
_FADE[NEVER] = 0


class Tally:
    """Events counted under whole-number keys, at every half-life."""

    def __init__(self, keys: np.ndarray, days: np.ndarray) -> None:
        entries, counts = np.unique(_entry(keys, days), return_counts=True)
        self._entries = np.append(np.iinfo(np.int64).min // 2, entries)  # so that each has one before it
        starts = np.diff(self._entries >> _DAY_BITS) > 0
        self.keys = entries[starts] >> _DAY_BITS
        """Those that were ever counted, in order."""
        gaps = np.where(starts, NEVER, np.minimum(np.diff(self._entries), NEVER - 1))
        # count[i] - fade[i] * count[i - 1] = new[i] is a system of two diagonals: one pass for BLAS.
        self._counts = np.zeros((len(self._entries), len(RATES)), np.float32)
        diagonals, new = np.ones((2, len(self._entries)), order="F"), np.append(0.0, counts)
        for column, fade in enumerate(_FADE.T):
            diagonals[1, :-1] = -fade[gaps]
            self._counts[:, column] = dtbsv(1, diagonals, new, lower=True, diag=True)

    def before(self, keys: np.ndarray, days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From earlier days alone: [..., half-lives] each key's counts, and [...] the days since its last."""
        asked = _entry(keys, days)
        latest = np.searchsorted(self._entries, asked) - 1
        found = self._entries[latest]
        gaps = np.where(found >> _DAY_BITS == keys, np.minimum(asked - found, NEVER - 1), NEVER)
        return self._counts.take(latest, axis=0) * _FADE.take(gaps, axis=0), gaps


def _entry(keys: np.ndarray, days: np.ndarray) -> np.ndarray:
    return (keys.astype(np.int64) << _DAY_BITS) + (days + 2 ** (_DAY_BITS - 1))
