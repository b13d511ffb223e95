"""Headers and property names, whatever their letter case, spacing or punctuation."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

_BRACKETED = re.compile(r"(.+?)\s*[(\[](.+)[)\]]", flags=re.DOTALL)


def snake_case(name: str) -> str:
    """`YieldStrength` and `Yield strength` are both `yield_strength`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", re.sub("['\u2019]", "", name))
    return "_".join(re.findall(r"[^\W_]+", spaced.casefold()))


def squashed(name: str) -> str:
    """The form in which headers are compared. `Part #` is not `Part`."""
    return snake_case(name.replace("#", "no")).replace("_", "")


def unaccented(name: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))


def split_brackets(header: str) -> tuple[str, str]:
    """`Density (g/cm3)` is a name and what may be its unit."""
    match = _BRACKETED.fullmatch(header)
    return (match[1], match[2].strip()) if match else (header, "")


def nearest(name: str, names: Iterable[str]) -> str:
    """A sentence for an error message: the names that were perhaps meant, or else what there is."""
    known = list(names)
    close = difflib.get_close_matches(name, known, n=3)
    return f"Did you mean {' or '.join(close)}?" if close else f"There is: {listed(known, 30)}."


def listed(names: Iterable[str], most: int = 5) -> str:
    every = list(names)
    return ", ".join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")
