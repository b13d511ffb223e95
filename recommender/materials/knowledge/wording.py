"""What a part's name says: its kind, the conditions that it names, and any temperature."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from recommender.materials.knowledge.rules import Condition, Kind, Words, rules
from recommender.materials.knowledge.vocabulary import words_in

LONGEST_NAME = 4
"""Of a condition, in words."""
SIZE = "0x0"
SHORT = 3
"""Letters of what is likelier a code than a word."""
PASSIVE = frozenset({"carries load", "contains", "conveys", "encloses", "stays in the body"})
HIGH_PRESSURE = {"bar": 40, "barg": 40, "psi": 600, "psig": 600}

_QUALIFIER = re.compile(
    r"[,;:(]|\s-+\s|\s(?:for|f/|with|w/|of|in|on|at|to|from"
    r"|under|inside|between|near|that|which|used|für|mit)\s",
    re.I,
)
# A bare "440C" or "3F" is a grade or a place, so the letter needs a degree sign, a space or a likely figure.
_TEMPERATURE = re.compile(
    r"(?<![\w.])(?:([-\u2212]\d{1,3})\s*(?:to|\.{2,3}|/|bis)\s*\+?)?([-\u2212]?\d{1,4})"
    r"(?:\s*(?:[°º]|deg(?:rees?)?\.?|grad)\s*|\s+|(?<=[05])(?<!4[234]0)|(?<=\b[12]\d\d)|(?<=-\d\d))"
    r"(C|F|celsius|fahrenheit)(?![\w-])",
    re.I,
)
# Neither "PN 620C" nor "BC-175C" is a temperature.
_CODE = re.compile(r"\b(?:(?i:p/?n|part no|ref|type|model)\b[.:# ]*|[A-Z]{1,2}-)\d+[CF]\b")
_PRESSURE = re.compile(r"(\d[\d,]{0,6}) ?(barg?|psig?)\b", re.I)
_SHARE = re.compile(r"(\d{1,3}(?:[.,]\d+)?)\s*%")
_ADJECTIVE = re.compile(r"\w{4,}(ed|ing|ly)|\w{2,}(able|ible|proof|less)")
_NEGATED = re.compile(r"\b(?:no|non|not|without)[ -](?:for )?(?:food|potable|drinking|oil|fuel)\w*", re.I)

Named = tuple[tuple[str, Condition], ...]
"""Conditions, each with the words that name it."""


class Reading(NamedTuple):
    noun: str = ""
    kind: Kind | None = None
    kind_words: Words = ()
    is_vague: bool = False
    """Its noun says little, and the words that would say more are unknown."""


@dataclass(frozen=True)
class Name:
    words: Words
    noun: str
    kind: Kind | None
    kind_words: Words
    is_vague: bool
    conditions: Named
    celsius: tuple[float, ...]


@lru_cache(maxsize=200_000)
def read_name(text: str) -> Name:
    celsius: tuple[float, ...] = ()
    rest, pressures = text, _PRESSURE.findall(text)
    if _TEMPERATURE.search(text):
        rest = _CODE.sub(" ", text)
        rest, celsius = _TEMPERATURE.sub(" ", rest), _celsius_in(rest)
    rest = _NEGATED.sub(" ", _PRESSURE.sub(" ", rest) if pressures else rest)
    words, reading = _read(tuple(_without_numbers(piece) for piece in _QUALIFIER.split(rest)), text.isupper())
    is_literal = reading.kind and reading.kind.literal
    conditions = conditions_in(words, text)
    conditions = tuple(one for one in conditions if not (is_literal and _is_part_of(one[0], reading)))
    if any(int(number.replace(",", "")) >= HIGH_PRESSURE[unit.lower()] for number, unit in pressures):
        conditions += (("high pressure", rules().conditions["high pressure"]),)
    return Name(words, *reading, conditions, celsius)


def conditions_in(words: Words, text: str) -> Named:
    """`text` may hold a concentration."""
    return tuple((phrase, _at_strength(one, words, text)) for phrase, one in _named_in(words))


@lru_cache(maxsize=100_000)
def _named_in(words: Words) -> Named:
    """The longest name wins, so that brake fluid is no brake."""
    found, start = [], 0
    while start < len(words):
        phrases = (" ".join(words[start : start + size]) for size in range(LONGEST_NAME, 0, -1))
        named = next(((phrase, one) for phrase in phrases if (one := _condition_named(phrase))), None)
        found += [named] if named else []
        start += len(named[0].split()) if named else 1
    return tuple(found)


@lru_cache(maxsize=100_000)
def _condition_named(phrase: str) -> Condition | None:
    known = rules()
    by_pattern = (one for one in known.patterned if re.fullmatch(one.pattern, phrase))
    condition = known.conditions.get(phrase) or next(by_pattern, None)
    return replace(condition, name=phrase, media=(phrase,)) if condition and condition.akin else condition


def _at_strength(medium: Condition, words: Words, text: str) -> Condition:
    """Beyond the concentration that its ratings hold for, it is another medium, and maybe one with none."""
    if medium.up_to is None:
        return medium
    shares = [float(share.replace(",", ".")) for share in _SHARE.findall(text)]
    if not (max(shares, default=0) > medium.up_to or "concentrated" in words):
        return medium
    if medium.stronger:
        return rules().conditions[medium.stronger]
    name = f"{medium.name} above {medium.up_to:g}%"
    return replace(medium, name=name, media=(name,)) if shares else medium


def _celsius_in(text: str) -> tuple[float, ...]:
    figures = (
        (float(number.replace("\u2212", "-")), scale[0].upper())
        for *numbers, scale in _TEMPERATURE.findall(text)
        for number in filter(None, numbers)
    )
    return tuple(round((value - 32) / 1.8) if scale == "F" else value for value, scale in figures)


@lru_cache(maxsize=10_000)
def _without_numbers(text: str) -> Words:
    """Names that differ only in a number or a size are read once."""
    known = rules().vocabulary
    words = (word for word in words_in(text) if not word.isdigit() or word in known)
    return tuple(word if word.isalpha() or word in known else SIZE for word in words)


def _is_part_of(phrase: str, reading: Reading) -> bool:
    words = tuple(phrase.split())
    return {*words} <= {*reading.kind_words} or not {*_classes_of(words)}.isdisjoint(reading.kind_words)


@lru_cache(maxsize=100_000)
def _read(pieces: tuple[Words, ...], is_terse: bool) -> tuple[Words, Reading]:
    """The words in spoken order, where "SEAL, OIL" is "oil seal", and what they name."""
    head, *qualifiers = pieces
    if size := _leading_noun(head, is_terse):
        head, qualifiers = head[:size], [head[size:], *qualifiers]
    words = (*(word for piece in qualifiers for word in piece), *head)
    readings = [_kind_of(noun, words) for piece in (head, *qualifiers) if (noun := _noun_of(piece, words))]
    # "fuel pump, diaphragm" is the diaphragm.
    of_parts = (one for one in readings if one.noun not in rules().machines)
    reading = next(of_parts, readings[0] if readings else Reading())
    return words, _refined(reading, words) if len(reading.kind_words) == 1 else reading


def _refined(reading: Reading, words: Words) -> Reading:
    """Of a kind that was found by the noun alone."""
    known, before = rules(), words[: words.index(reading.noun)]
    host = _kind_of(before[-1], before) if before and before[-1] not in known.machines else Reading()
    if host.kind and host.kind.name not in known.catchalls:
        is_passive = host.kind.does and PASSIVE.issuperset(host.kind.does)
        if reading.noun in known.cuts or (reading.noun in known.forms and is_passive):
            return host
    if reading.noun not in known.vague:
        return reading
    unknown = (
        word for word in words if word not in known.vocabulary and len(word) > SHORT and word.isalpha()
    )
    return reading._replace(is_vague=not all(map(_ADJECTIVE.fullmatch, unknown)))


def _leading_noun(words: Words, is_terse: bool) -> int:
    """How many words name the part where they come first, as in GASKET EXHAUST MANIFOLD. Else 0."""
    known, spoken = rules(), _kind_of(_noun_of(words, words), words)
    if len(words) < 2 or spoken.noun == words[0]:
        return 0
    if len(_kind_of(words[0], words).kind_words) > max(len(spoken.kind_words), 1) and (
        is_terse or not spoken.kind
    ):
        return 1  # RING RETAINING
    ends = (end for end in range(1, len(words)) if words[end - 1] in known.kinds)
    size = next((end for end in ends if not _is_one_name(words[end - 1 : end + 1])), 0)
    if not size or words[size] in known.holders or words[size - 1] in spoken.kind_words[:-1]:
        return 0
    is_first, has_size = size == 1 or _is_one_name(words[:size]), words[size] == SIZE
    if spoken.noun in known.machines or (is_first and is_terse and not spoken.kind):
        return size
    is_of_host = spoken.noun in known.hosts and (is_terse or size > 1 or len(words) > 2)
    return size if is_first and words[size - 1] in known.leading and (is_of_host or has_size) else 0


def _is_one_name(words: Words) -> bool:
    return " ".join(words) in rules().kinds


def _noun_of(piece: Words, words: Words) -> str:
    """The last word that may name a thing. An unknown one is not passed over: a seal carrier is no seal."""
    fillers, named = rules().fillers, {word for phrase, _ in _named_in(piece) for word in phrase.split()}
    for word in reversed(piece):
        kind_words = _kind_of(word, words).kind_words
        is_idle = len(word) < 3 or not word.isalpha() or word in fillers or word in named
        if len(kind_words) > (word in fillers) or not (is_idle or _ADJECTIVE.fullmatch(word)):
            return word
    return next((word for word in reversed(piece) if word in rules().kinds), "")


@lru_cache(maxsize=1_000)
def _classes_of(words: Words) -> Words:
    classes = rules().classes
    return tuple(one for word in (*words, *map(" ".join, pairwise(words))) for one in classes.get(word, ()))


@lru_cache(maxsize=1_000)
def _kind_of(noun: str, words: Words) -> Reading:
    """The kind with the longest name that ends in the noun and whose other words are there, nearest first."""
    if noun not in rules().kinds_by_noun:
        return Reading(noun)
    places = {word: place for place, word in enumerate((*_classes_of(words), *words))}
    fitting = [one for one in rules().kinds_by_noun[noun] if places.keys() >= {*one[0]}]
    if not rules().heating.isdisjoint(words):
        fitting = [one for one in fitting if not _is_cooled(one[0], words)]
    name, kind = max(
        fitting, key=lambda one: (len(one[0]), sum(places[word] for word in one[0][:-1])), default=((), None)
    )
    return Reading(noun, kind, name)


def _is_cooled(name: Words, words: Words) -> bool:
    """Whether a kind's name owes its heat to a word that means none here: an exhaust fan's is no exhaust."""
    heating = rules().heating.intersection(name[:-1])
    return any(
        not heating.isdisjoint(phrase.split())
        for phrase, one in _named_in(words)
        if not one.hottest and not {*phrase.split()} <= {*name}
    )
