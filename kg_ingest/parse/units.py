"""Units as people spell them, turned into SI. pint is slow to load, so it waits until a unit needs it."""

import re
from functools import cache, lru_cache
from typing import Any

from kg_ingest.errors import IngestError
from kg_ingest.parse.numbers import NUMBER, read_number
from kg_ingest.parse.properties import PERCENT, PLAIN, SI_UNITS, Unit, display_unit

_COMMON = {unit.name: unit for unit in (PLAIN, PERCENT, *map(display_unit, SI_UNITS))} | {
    "1": PLAIN,
    "-": PLAIN,
}
_SI_NAMES = (*dict.fromkeys(SI_UNITS.values()), "N", "J", "W", "V", "ohm*m", "V/m")

# Applied in turn, these turn a spelling into one that pint reads.
_RESPELLINGS = (
    (r"(?i)(deg(rees?)?[ _.]*|[°º˚] ?)?(celsius|centigrade)\b|(deg(rees?)?[ _.]*|[°º˚] ?|\b)c\b|℃", "degC"),
    (r"(?i)(deg(rees?)?[ _.]*|[°º˚] ?)?fahrenheit\b|(deg(rees?)?[ _.]*|[°º˚] ?|\b)f\b|℉", "degF"),
    (r"[ _]squared", "^2"),
    (r"[ _]cubed", "^3"),
    (r"\*\*", "^"),
    ("²", "^2"),
    ("³", "^3"),
    (r"(?<=[a-zA-Z])(-?[1-4])\b", r"^\1"),
    (r"(?i)^(pounds?|lbs?)/(inch(es)?|in)\^2$|^psi$", "psi"),
    (r"(?i)\bmpa\b", "MPa"),  # no material is rated in millipascals
    (r"(?i)\bgpa\b", "GPa"),
    (r"(?i)^(k?g|lb)/(c?m|in|ft)\^\d$|\b(kg|ksi|mm|cm|in)\b", lambda match: match[0].lower()),
    (r"(?i)^W/m[ .·-]?K$", "W/(m*K)"),  # pint reads mK as millikelvin
    (r"(?i)^J/kg[ .·-]?K$", "J/(kg*K)"),
    (r"^mils?$", "thou"),
    (r'^"$', "inch"),
    (r"^/", "1/"),
)
# One small power at a time: pint would work out any arithmetic.
_SPELLING = re.compile(r"(1/)?([^\W\d]|[ */()·%°]|\^-?\d(\.\d+)?(?![\d ]*\^)){1,60}")


def read_quantity(text: str) -> tuple[float, str]:
    """`2.5 mm` is 0.0025 and its SI unit, `m`."""
    number, unit = split_quantity(text)
    return unit.to_si(number), unit.si


def split_quantity(text: str) -> tuple[float, Unit]:
    match = re.fullmatch(rf"({NUMBER})\s*(.*)", text.strip())
    if not match:
        raise IngestError(f"'{text}' is not a number with a unit, such as 2.5 mm.")
    return read_number(match[1]), read_unit(match[2])


def read_unit(name: str) -> Unit:
    unit = find_unit(name)
    if unit is None:
        raise IngestError(f"'{name}' is not a known unit.")
    return unit


@lru_cache(maxsize=1024)
def find_unit(name: str) -> Unit | None:
    spelling = name = name.strip()
    if name in _COMMON:
        return _COMMON[name]
    for pattern, replacement in _RESPELLINGS:
        spelling = re.sub(pattern, replacement, spelling)
    if not _SPELLING.fullmatch(spelling):
        return None
    registry = _registry()
    try:
        unit = registry.parse_units(spelling)
        zero, one = (registry.Quantity(value, unit).to_base_units() for value in (0.0, 1.0))
    except Exception:  # pint's parser raises whatever its tokenizer and its arithmetic do
        return None
    scale, offset = (float(f"{value:.13g}") for value in (one.magnitude - zero.magnitude, zero.magnitude))
    return Unit(name, _si_name(one.units), scale, offset)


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
