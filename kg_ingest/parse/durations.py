"""Durations as people and programs write them, and the unit of time that a header names."""

import re

import numpy as np
import pandas as pd

from kg_ingest.names import snake_case
from kg_ingest.parse.words import WORDS, any_of, folded

_HOURS = {
    "millisecond": 1 / 3.6e6,
    "second": 1 / 3600,
    "minute": 1 / 60,
    "hour": 1.0,
    "day": 24.0,
    "week": 168.0,
}
HOURS_IN = {
    word: _HOURS[unit] for unit, words in WORDS["durations"]["units"].items() for word in words.split()
}

_UNSURE = set(WORDS["durations"]["unsure"].split())
_LONGEST = 80  # characters
_AMOUNT = r"[0-9]{1,12}(?:[.,][0-9]{1,9})?"
_TERM = re.compile(rf"({_AMOUNT}) ?([^\W\d]+)\.?(?:,? ?{any_of(WORDS['durations']['joiners'])} |,? ?)")
_CLOCK = re.compile(
    r"(?:([0-9]{1,6})[.:](?=\d+:\d+:))?([0-9]{1,9}):([0-5]?[0-9])(?::([0-5]?[0-9](?:[.,][0-9]+)?))?"
)
_ISO = re.compile(rf"p((?:{_AMOUNT}[wd])*)(?:t((?:{_AMOUNT}[hms])+))?")
_COMPOUND = re.compile(rf".{{4,}}({any_of(WORDS['durations']['endings'])})")
_MINUTES_AND_SECONDS = r"(?i)(?<![:\w])(?:mm?|min):(?:ss?|sec)\b"
_CLOCK_FORMAT = r"\[?h+\]?(?::mm?)(?::ss?)?"  # hh:mm


def hours_in(unit: str) -> float | None:
    """The hours in one `min`, `Std.` or `días`."""
    return HOURS_IN.get(_folded(unit).strip(" ."))


def header_time_unit(header: str) -> str | None:
    """The unit of time that a header names, or else the one word that it has in brackets."""
    bracketed = [inside.strip() for inside in re.findall(r"[(\[]([^()]*?)[)\]](?!:)", header)]
    if any(re.fullmatch(_CLOCK_FORMAT, inside, flags=re.IGNORECASE) for inside in bracketed):
        return "h"
    if re.search(_MINUTES_AND_SECONDS, header):
        return "min"
    for inside in bracketed:
        words = _words(inside)
        if words[0].isdigit() and words[-1] in HOURS_IN:  # tenths of an hour, or shifts of eight
            return inside
        if known := [word for word in words if word in HOURS_IN and (word not in _UNSURE or len(words) < 3)]:
            return known[0]
    words = _words(header)
    known = [word for word in words if word in HOURS_IN and word not in _UNSURE]
    known += [match[1] for word in words if (match := _COMPOUND.fullmatch(word))]
    if len(words) > 1 and words[-1] in ("s", "d", "ms", "sec", "seg", "mn"):
        known.append(words[-1])
    if len(words) > 2 and words[-1] in HOURS_IN and words[-2] in ("in", "en", "em", "dalam"):
        known.append(words[-1])
    # Beside another unit, "min" is the minimum.
    known = [word for word in known if word != "min"] or known
    unknown = (inside for inside in bracketed if re.fullmatch(r"[^\W\d]+\.?", inside))
    return known[0] if known else next(unknown, None)


def split_durations(text: pd.Series, header: str = "") -> tuple[pd.Series, pd.Series]:
    """The number in each of `3:00`, `1d 2h`, `90 min` and `2.5`, and the hours in its unit if it has one."""
    if re.search(_MINUTES_AND_SECONDS, header):
        text = text.str.replace("^(-?[0-9]+):([0-5][0-9])$", r"\1m \2s", regex=True)
    worded = text.str.contains(r"[^0-9.,\- ]") & (text.str.len() <= _LONGEST)
    hours = pd.Series(np.nan, index=text.index)
    if not worded.any():
        return text, hours
    codes, distinct = text[worded].factorize()
    cells = zip(distinct, folded(pd.Series(distinct)), strict=True)
    split = pd.DataFrame([_split(cell) or (written, np.nan) for written, cell in cells]).take(codes)
    split.index = text.index[worded]
    return text.mask(worded, split[0]), hours.fillna(split[1])


def _split(cell: str) -> tuple[str, float] | None:
    cell = cell.replace("\u2212", "-").strip()
    # With one unit, the number is left as it is written: its column shows the decimal mark.
    if (single := re.fullmatch(r"([-+0-9.,' ]*[0-9]) ?([^\W\d]+)\.?", cell)) and single[2] in HOURS_IN:
        return single[1], HOURS_IN[single[2]]
    if (hours := _signed_hours(cell)) is None:
        return None
    return str(round(hours * 3.6e6)), _HOURS["millisecond"]


def _signed_hours(cell: str) -> float | None:
    # Python and pandas write an hour less than nothing as `-1 day, 23:00:00`.
    if back := re.fullmatch(r"-([0-9]{1,6}) days?(?:, | \+)(.+)", cell):
        forward = _hours(back[2])
        return None if forward is None else forward - 24 * int(back[1])
    hours = _hours(cell.removeprefix("-").lstrip())
    return -hours if hours and cell.startswith("-") else hours


def _hours(cell: str) -> float | None:
    if iso := _ISO.fullmatch(cell):
        cell = iso[1] + (iso[2] or "")
    units: list[float] = []
    total, end = 0.0, 0
    while (term := _TERM.match(cell, end)) and term[2] in HOURS_IN:
        units.append(HOURS_IN[term[2]])
        total, end = total + _amount(term[1]) * units[-1], term.end()
    rest = re.sub(r"(?<=:\d\d) ?(?:h|hrs?|hours|std)\.?$", "", cell[end:])
    if units != sorted(set(units), reverse=True):
        return None
    if (clock := _CLOCK.fullmatch(rest)) and min(units, default=24) >= 24:
        days, hours, minutes, seconds = (_amount(part or "0") for part in clock.groups())
        return total + days * 24 + hours + minutes / 60 + seconds / 3600
    if units and units[-1] == 1 and re.fullmatch("[0-5]?[0-9]", rest):  # 1h30
        return total + int(rest) / 60
    return total if units and not rest else None


def _amount(text: str) -> float:
    return float(text.replace(",", "."))


def _words(text: str) -> list[str]:
    return _folded(snake_case(re.sub(r"(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", text))).split("_")


def _folded(word: str) -> str:
    return str(folded(pd.Series([word], dtype="str")).iloc[0])
