"""How names are compared."""

import re
from functools import lru_cache

_WORD = re.compile(r"[^\W\d_]{2,}")
_AMERICAN = {"mould": "mold", "aluminium": "aluminum", "grey": "gray", "fibre": "fiber"}
_BRITISH = re.compile("|".join(_AMERICAN))
# They tell one part from its twin, and say nothing of what it is.
_POSITIONS = frozenset(
    "left right top bottom upper lower front rear back inner outer small large long short lh rh mm".split()  # noqa: SIM905
)


@lru_cache(maxsize=100_000)
def words_of_name(text: str) -> tuple[str, ...]:
    """The words of a name, in lower case and the singular."""
    return tuple(_singular(word) for word in _WORD.findall(_spelled(text)))


def noun_of(name: str) -> str:
    """What a part is, going by its name: `clip` for "hose clips 2", "clip, hose" and "clip for hose"."""
    words = words_of_name(re.split(r"[,(]| (?:for|with|of) ", name.casefold())[0]) or words_of_name(name)
    return next((word for word in reversed(words) if word not in _POSITIONS), "")


@lru_cache(maxsize=100_000)
def plain(name: str) -> str:
    """One form for `Injection Moulding` and `injection_molding`, or for `Steels` and `steel`."""
    return " ".join(_singular(piece) for piece in re.findall(r"[^\W_]+", _spelled(name)))


def _spelled(text: str) -> str:
    return _BRITISH.sub(lambda found: _AMERICAN[found[0]], text.casefold())


def _singular(word: str) -> str:
    return word[:-1] if len(word) > 3 and word.isalpha() and re.search("[^su]s$", word) else word
