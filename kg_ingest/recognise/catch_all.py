"""Failure codes that say nothing about the failure, and those that name routine work."""

import pandas as pd

CATCH_ALL_WORDS = (
    *("other", "others", "misc", "miscellaneous", "general", "various", "unknown", "undetermined"),
    *("unresolvable", "unspecified", "unclassified", "undefined", "none", "n/a", "tbd"),
    *("no fault found", "no problem found", "no trouble found", "not specified", "unscheduled maintenance"),
)
ROUTINE_WORDS = (
    *("routine", "scheduled", "preventive", "preventative", "inspection", "calibration", "cleaning"),
    *("lubrication of", "greasing", "oil change", "oil analysis", "vibration analysis", "level check"),
    *("pressure test", "overhaul", "freon management", "housekeeping"),
)


def is_catch_all(names: pd.Series) -> pd.Series:
    """Give it a failure's id and name together: `Hardware: Other`, `EUO Equipment - other`."""
    return names.astype("str").str.replace("_", " ").str.fullmatch(pattern_of(CATCH_ALL_WORDS))


def pattern_of(words: tuple[str, ...]) -> str:
    """Matches a whole text that holds one of the words, in pandas and in Cypher alike."""
    return rf"(?is).*\b(?:{'|'.join(words)})\b.*"
