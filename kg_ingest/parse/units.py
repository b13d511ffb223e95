"""Units as people spell them, turned into SI. pint is slow to load, so it waits until a unit needs it."""

import math
import re
from functools import cache, lru_cache
from typing import Any

from kg_ingest.errors import IngestError
from kg_ingest.parse.numbers import NUMBER, read_number
from kg_ingest.parse.properties import PERCENT, PLAIN, SI_UNITS, Unit, display_unit
from kg_ingest.parse.spellings import meanings, respelt

_COMMON = {unit.name: unit for unit in (PLAIN, PERCENT, *map(display_unit, SI_UNITS))} | {
    "1": PLAIN,
    "-": PLAIN,
}
_SI_NAMES = (*dict.fromkeys(SI_UNITS.values()), "N", "J", "W", "V", "ohm*m", "V/m")
_OTHER_UNITS = {
    "Pa": ("MPa", "GPa", "psi", "ksi", "Pa"),
    "kg/m^3": ("g/cm^3", "lb/in^3"),
    "K": ("degF", "K"),
    "1/K": ("1/K", "uin/(in*degF)"),
    "J/(kg*K)": ("J/(g*K)",),
}
# In SI, by a word in the property's name.
_ORDINARY = {
    "strength": (1e6, 3e9),
    "modulus": (1e8, 7e11),
    "density": (25, 23_000),
    "expansion": (1e-7, 1e-3),
    "specific_heat": (100, 5_000),
}


def read_quantity(text: str) -> tuple[float, str]:
    """`2.5 mm` is 0.0025 and its SI unit, `m`."""
    number, unit = split_quantity(text)
    return unit.to_si(number), unit.si


def split_quantity(text: str) -> tuple[float, Unit]:
    match = re.fullmatch(rf"({NUMBER})\s*(.*)", text.strip())
    if not match:
        raise IngestError(f"'{text}' is not a number with a unit, such as 2.5 mm.")
    number, unit = read_number(match[1]), read_unit(match[2])
    if not math.isfinite(unit.to_si(number)):
        raise IngestError(f"'{text}' is too large.")
    return number, unit


def read_unit(name: str) -> Unit:
    unit = find_unit(name)
    if unit is None and (meant := meanings(name)):
        raise IngestError(f"'{name}' is unclear. Write {' or '.join(meant)}.")
    if unit is None:
        raise IngestError(f"'{name}' is not a known unit.")
    return unit


@lru_cache(maxsize=1024)
def find_unit(name: str) -> Unit | None:
    """None for what is no unit, or may be one of several."""
    if (name := name.strip()) in _COMMON:
        return _COMMON[name]
    if (found := respelt(name)) is None:
        return None
    (spelling, factor), registry = found, _registry()
    try:
        unit = registry.parse_units(spelling)
        zero, one, two = (registry.Quantity(value, unit).to_base_units() for value in (0.0, 1.0, 2.0))
        spelt_out = all(
            word[:3] == registry.get_name(word)[:3]
            for word in re.findall(r"\b(?!tonne)[a-z]{5,}\b", spelling)
        )
    except Exception:  # pint's parser raises whatever its tokenizer and its arithmetic do
        return None
    step = one.magnitude - zero.magnitude
    is_linear = 0 < step < math.inf and math.isclose(two.magnitude - one.magnitude, step)  # unlike decibels
    if not spelt_out or not is_linear:
        return None
    scale, offset = (float(f"{value:.13g}") for value in (step * factor, zero.magnitude))
    return Unit(name, _si_name(one.units), scale, offset)


def likely_units(name: str, si_unit: str, value: float) -> list[str]:
    """The units that a property may be in, with those first in which `value` is an ordinary one."""
    everyday = display_unit(name, si_unit).name or "1"
    ranges = (limits for word, limits in _ORDINARY.items() if word in name)
    low, high = next(ranges, (-math.inf, math.inf))
    choices = dict.fromkeys([everyday, *_OTHER_UNITS.get(si_unit, ())])
    return sorted(choices, key=lambda unit: not low <= read_unit(unit).to_si(value) <= high)


def _si_name(base: Any) -> str:
    """One spelling for each dimension."""
    for name in _SI_NAMES:
        if _registry().parse_units(name).dimensionality == base.dimensionality:
            return name
    return f"{base:~C}".replace("**", "^")


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
