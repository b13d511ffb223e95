"""What a header means, by its words: `Asset #`, `AssetNumber` and `Anlagennummer` are all a machine's id."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from kg_ingest.names import snake_case, split_brackets, unaccented
from kg_ingest.recognise.knowledge import Field, read_toml

UNKNOWN = "?"
LONGEST_PHRASE = 3
LONGEST_WORD = 40

LEAST_HALF = 5  # letters


def _stem(word: str) -> str:
    """Without the ending of a plural, a gender, or half a compound: `Criada`, `Horas`, `Auftrags-`."""
    return re.sub("(?<=.{4})(?:[aeo]{0,2}s?|e?n)$", "", word, count=1)


_WORDS = read_toml("header_words")
_FILLERS = frozenset(_WORDS["fillers"].split())
_MEANING = {word: meaning for meaning, words in _WORDS["meanings"].items() for word in words.split()}
_STEMS = {(_stem(word), meaning) for word, meaning in _MEANING.items() if len(word) > 3}
_SENSES = Counter(stem for stem, _ in _STEMS)
_BY_STEM = {stem: meaning for stem, meaning in _STEMS if _SENSES[stem] == 1}
_JOINTS = ("", "s", "n", "en")  # between the halves of a German compound
_SHORT_HALVES = ("wo", "id", "no", "nr", "pm", "dt", "cd", "by", "eq")
_TELLING_IN_BRACKETS = {"planned", "start", "finish", "id", "code", "name", "hours", "money"}


@lru_cache(maxsize=4096)
def meanings(header: str) -> frozenset[str]:
    name, bracketed = split_brackets(unnumbered(header))
    found = frozenset(_meanings(name)) | (_TELLING_IN_BRACKETS & set(_meanings(bracketed)))
    return found - {"money"} | {"cost"} if "money" in found else found  # `Parts $` is no part


def unnumbered(header: str) -> str:
    """Without the number that a repeated header was given."""
    return re.sub(r" #\d+$", "", header)


def rank(header: str, field: Field, also: Iterable[str] = ()) -> int | None:
    """The place in the field's `means` that a header fits. With unknown words, it comes after them all."""
    has = meanings(header)
    for place, pattern in enumerate(field.means):
        needs = [set(need.split("|")) for need in pattern.split()]
        if all(need & has for need in needs) and has <= {UNKNOWN, *field.also, *also}.union(*needs):
            return place + len(field.means) * (UNKNOWN in has)
    return None


def _meanings(text: str) -> list[str]:
    text = unaccented(re.sub("#|\\b[nN]\\.? ?[°º]", " no ", re.sub("(?i)\\b[dl]['\u2019]", "", text)))
    text = re.sub("(?:R|US)?[$€£]", " usd ", text)
    words = [word for word in snake_case(text).split("_") if word and word not in _FILLERS]
    found: list[str] = []
    while words:
        length = next((n for n in range(LONGEST_PHRASE, 1, -1) if "".join(words[:n]) in _MEANING), 1)
        found += _split("".join(words[:length])) or _known_half("".join(words[:length]))
        del words[:length]
    return found


@lru_cache(maxsize=4096)
def _split(word: str) -> tuple[str, ...]:
    """The meanings of the known words that make up this one, or none."""
    if word in _MEANING:
        return (_MEANING[word],)
    if _stem(word) in _BY_STEM:
        return (_BY_STEM[_stem(word)],)
    for end in range(len(word) - 2, 1, -1) if len(word) <= LONGEST_WORD else ():
        head, tail = word[:end], word[end:]
        if head in _MEANING and _may_be_half(head):
            for rest in (tail.removeprefix(joint) for joint in _JOINTS if tail.startswith(joint)):
                if _may_be_half(rest) and _split(rest):
                    return (_MEANING[head], *_split(rest))
    return ()


def _known_half(word: str) -> tuple[str, ...]:
    """A compound is of the kind that its last word says: `Fortschrittsstatus` is some status."""
    ends = (word[start:] for start in range(3, len(word) - LEAST_HALF + 1))
    return (UNKNOWN, *next(((_MEANING[end],) for end in ends if end in _MEANING), ()))


def _may_be_half(word: str) -> bool:
    return len(word) > 2 or word in _SHORT_HALVES
