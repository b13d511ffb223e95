"""Values on a scale that no formula converts, such as Rockwell C and Shore A."""

import re

import pandas as pd

from kg_ingest.parse.spellings import UNIT_WORDS

SCALES: dict[str, str] = UNIT_WORDS["scales"]


def split_scales(text: pd.Series, name: str) -> tuple[pd.Series, pd.Series]:
    """`40 HRC` and `HRC 40` as the number and the scale `hrc`. `name` is that of the property."""
    scales = pd.Series(None, index=text.index, dtype="str")
    patterns = dict(SCALES)
    if re.search("hardness|durometer|shore", name):  # where 70A is no current
        patterns["shore_a"] += "|a"
        patterns["shore_d"] += "|d"
    elif not text.str.contains(rf"(?i)(?:^|[\d ])(?:{'|'.join(SCALES.values())})(?:$|[\d ])").any():
        return text, scales
    for scale, pattern in patterns.items():
        # A scale that follows its number is tried first: the 10 of 250 HV10 is the test's load.
        for form in (
            rf"(.*\d) ?°? ?(?:{pattern})( m(?:in|ax)\.?)?",
            rf"(?:{pattern})[ :=]*([<>≤≥]? ?\d.*)()",
        ):
            found = scales.isna() & text.str.fullmatch(f"(?i){form}")
            if found.any():
                text = text.mask(found, text.str.replace(f"(?i)^{form}$", r"\1\2", regex=True))
                scales = scales.mask(found, scale)
    return text, scales


def on_scale(name: str, scale: str) -> str:
    """The property that holds this one's values on a scale: `hardness_hrc`."""
    words = name.replace("_", " ")
    if re.search(rf"\b(?:{SCALES[scale]})\b", words):
        return name
    return "_".join([*re.sub(rf"\b(?:{'|'.join(SCALES.values())}|shore)\b", "", words).split(), scale])
