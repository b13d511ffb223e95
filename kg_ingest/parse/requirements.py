"""A designer's hard limits, such as `yield_strength >= 36 ksi`, as plain data in SI."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from kg_ingest.errors import IngestError
from kg_ingest.names import nearest
from kg_ingest.parse.properties import SI_UNITS, display_unit, needs_unit, property_name
from kg_ingest.parse.scales import on_scale, split_scales
from kg_ingest.parse.units import split_quantity

TEXT_PROPERTIES = ("process", "family")

_SYNONYMS = {"≥": ">=", "≤": "<=", "≠": "!=", "==": "=", "<>": "!=", "=>": ">=", "=<": "<="}
_REQUIREMENT = re.compile(rf"([^<>=!≥≤≠]+)({'|'.join(_SYNONYMS)}|>=|<=|!=|>|<|=)\s*([^<>=!≥≤≠]+)")


def parse_requirements(texts: Iterable[str], known_units: Mapping[str, str]) -> list[dict[str, Any]]:
    """`known_units` holds the SI unit of each property in the graph. A text may list several with `;`.

    A requirement's `value` is in SI, and is `(value - offset) / scale` in the `unit` that was typed.
    """
    parts = (part.strip() for text in texts for part in text.split(";"))
    return [_parse(part, {**SI_UNITS, **known_units}) for part in parts if part]


def _parse(text: str, units: Mapping[str, str]) -> dict[str, Any]:
    match = _REQUIREMENT.fullmatch(text)
    if not match:
        raise IngestError(f"Cannot read the requirement '{text}'. Write it like yield_strength >= 250 MPa.")
    name, operator, limit = property_name(match[1]), _SYNONYMS.get(match[2], match[2]), match[3]
    requirement = {"text": text, "property": name, "operator": operator}
    if name in TEXT_PROPERTIES:
        if operator not in ("=", "!="):
            raise IngestError(f"In '{text}': a {name} is compared with = or !=.")
        return {**requirement, "value": limit, "unit": "", "scale": 1.0, "offset": 0.0}
    if name not in SI_UNITS:
        bare, scale = (cells.iloc[0] for cells in split_scales(pd.Series([limit], dtype="str"), name))
        if pd.notna(scale):
            name, limit = on_scale(name, scale), bare
            requirement["property"] = name
    if name not in units:
        hint = nearest(name, [*units, *TEXT_PROPERTIES])
        raise IngestError(f"In '{text}': no material has a property {name}. {hint}")
    try:
        number, unit = split_quantity(limit)
    except IngestError as error:
        raise IngestError(f"In '{text}': {error}") from None
    everyday = display_unit(name, units[name]).name
    if not unit.name and needs_unit(name, units[name], number):
        raise IngestError(f"In '{text}': {name} needs a unit, such as {everyday}.")
    if unit.si != units[name]:
        wanted = f"is measured in units such as {everyday}" if everyday else "is a plain number"
        raise IngestError(f"In '{text}': {name} {wanted}, not in {unit.name}.")
    scaling = {"unit": unit.name, "scale": unit.scale, "offset": unit.offset}
    return {**requirement, "value": unit.to_si(number), **scaling}
