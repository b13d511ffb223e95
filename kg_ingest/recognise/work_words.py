"""What kind of work a type's name, a status or an order's text speaks of."""

import re
from functools import cache

import pandas as pd

from cypher.records import looked_up
from kg_ingest.recognise.knowledge import read_toml

SCHEDULED, CHORE, FAULT, REPAIR = "scheduled", "chore", "fault", "repair"
NO_FAILURE = "no_failure"
ROUTINE = (SCHEDULED, CHORE)
FEW_TEXTS = 100

_WORDS = read_toml("work_words")
_WILDCARDS = {"*": "[a-z]*", "?": "[a-z]", "#": "[0-9]+", "(": "(?:", " ...": "(?: [a-z0-9]+){0,2}"}


def named_as(names: pd.Series, section: str) -> pd.Series:
    """The first group of `types` or `statuses` that has a word of each name."""
    spaced = names.str.replace("([a-z])([A-Z])", r"\1 \2", regex=True)
    plain, found = _plain(spaced), pd.Series(None, names.index, dtype="str")
    for group in _WORDS[section]:
        found = found.mask(found.isna() & plain.str.contains(_pattern(section, group)), group.split()[0])
    return found


def kinds_of_work(texts: pd.Series) -> pd.Series:
    """SCHEDULED, CHORE, FAULT, REPAIR or nothing. A text that names a fault is never routine."""
    if not texts.count():
        return texts.astype("str")
    plain = _plain(texts).str.replace(_pattern("text", "things"), "thing", regex=True)
    rest = plain.str.replace(
        f"{_pattern('text', 'looking_for')}.*|{_pattern('text', 'no_fault')}", "", regex=True
    )
    besides_chores = rest.str.replace(_pattern("text", CHORE), "", regex=True)
    found = pd.Series(None, texts.index, dtype="str")
    for kind, text in ((FAULT, rest), (SCHEDULED, plain), (REPAIR, besides_chores), (CHORE, plain)):
        found = found.mask(found.isna() & text.str.contains(_pattern("text", kind)), kind)
    return found


def routine_kinds(texts: pd.Series) -> pd.Series:
    """SCHEDULED, CHORE or nothing: far quicker where most texts have no word of routine work."""
    distinct = texts.dropna().drop_duplicates()
    suspects = distinct[speaks_of(distinct, SCHEDULED, CHORE)]
    kinds = kinds_of_work(suspects).set_axis(suspects)
    return looked_up(texts, kinds[kinds.isin(ROUTINE)])


def kinds_of_codes(codes: pd.Series) -> pd.Series:
    """SCHEDULED, CHORE, NO_FAILURE or nothing. A code may stand after its group and a colon."""
    distinct = codes.dropna().drop_duplicates(ignore_index=True)
    distinct = distinct[speaks_of(distinct, *ROUTINE, NO_FAILURE, "routine_code")]
    kinds = kinds_of_work(distinct)
    if distinct.empty:
        return looked_up(codes, kinds)
    whole = _plain(distinct.str.replace(".*:", "", regex=True)).str.strip()
    kinds = kinds.mask(whole.str.fullmatch(_pattern("text", "routine_code")), SCHEDULED)
    kinds = kinds.mask(speaks_of(distinct, NO_FAILURE) & (kinds != FAULT), NO_FAILURE).set_axis(distinct)
    return looked_up(codes, kinds[kinds.isin([*ROUTINE, NO_FAILURE])])


def speaks_of(texts: pd.Series, *groups: str) -> pd.Series:
    return _plain(texts).str.contains("|".join(_pattern("text", group) for group in groups))


def _plain(texts: pd.Series) -> pd.Series:
    """In lower case, without accents, and with one space between its words."""
    lower = texts.astype("str").str.lower()
    if (odd := lower.str.contains("[^a-z0-9 ]|  ")).any():
        bare = lower[odd].str.replace("ß", "ss").str.normalize("NFKD")
        bare = bare.str.replace("[\u0300-\u036f]", "", regex=True)
        lower = lower.mask(odd, bare.str.replace("[^a-z0-9]+", " ", regex=True))
    # Arrow compiles a pattern anew for each call, which for a few texts is most of the time.
    return lower.fillna("").astype(object) if len(lower) <= FEW_TEXTS else lower


@cache
def _pattern(section: str, group: str) -> str:
    phrases = "|".join(" ".join(phrase.split()) for phrase in _WORDS[section][group].split(","))
    return r"\b(?:" + re.sub(r"[*?#(]| \.\.\.", lambda wild: _WILDCARDS[wild[0]], phrases) + r")\b"
