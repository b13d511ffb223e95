"""What a header means, by its words: `Asset #`, `AssetNumber` and `Anlagennummer` are all a machine's id."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from kg_ingest.names import snake_case, split_brackets, unaccented
from kg_ingest.recognise.knowledge import Field, read_toml

UNKNOWN = "?"
LONGEST_PHRASE = 3  # words
LONGEST_WORD = 40  # letters
LEAST_STUB, LEAST_HALF = 4, 5

_WORDS = read_toml("header_words")
_FILLERS = frozenset(_WORDS["fillers"].split())
_MEANING = {word: meaning for meaning, words in _WORDS["meanings"].items() for word in words.split()}
_ENDING = re.compile("(?<=.{4})(?:[aeo]{0,2}s?|e?n)$")  # of a plural, a gender, or half a compound
_JOINTS = ("", "s", "n", "en")  # between the halves of a German compound
_SHORT_HALVES = ("wo", "id", "no", "nr", "pm", "dt", "cd", "by", "eq")
_TELLING_IN_BRACKETS = {"planned", "start", "finish", "id", "code", "name", "hours", "money"}
_SIGNS = (
    ("(?i)\\b[dl]['\u2019]", ""),
    ("#|\\b[nN]\\.? ?[°º]", " no "),
    ("(?:R|US)?[$€£]|\\bS/\\.?$", " usd "),
)


def _where_plain(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    distinct = set(pairs)
    senses = Counter(form for form, _ in distinct)
    return {form: meaning for form, meaning in distinct if senses[form] == 1}


_BY_STEM = _where_plain((_ENDING.sub("", word, count=1), meaning) for word, meaning in _MEANING.items())
# A database cuts its names short: SITUACA, CUST.
_BY_STUB = _where_plain(
    (word[:end], meaning)
    for word, meaning in _MEANING.items()
    for end in range(max(LEAST_STUB, len(word) - 3), len(word))
)


@lru_cache(maxsize=4096)
def meanings(header: str) -> frozenset[str]:
    name, bracketed = (frozenset(_meanings(text)) for text in split_brackets(unnumbered(header)))
    found = name | (bracketed & _TELLING_IN_BRACKETS) if name else bracketed  # `Custom field (Machine)`
    return found - {"money"} | {"cost"} if "money" in found else found  # `Parts $` is no part


def shared_prefix(headers: Collection[str]) -> str:
    """A table's initials, such as `TJ_`, where most headers start with them."""
    prefixes = Counter(found[0] for header in headers if (found := re.match("[A-Za-z0-9]{1,4}_", header)))
    return next((prefix for prefix, count in prefixes.items() if count > max(3, len(headers) / 2)), "")


def unnumbered(header: str) -> str:
    """Without the number that a repeated header was given."""
    return re.sub(r" #\d+$", "", header)


def rank(has: frozenset[str], field: Field, also: Iterable[str] = ()) -> int | None:
    """The place in the field's `means` that these meanings fit. With unknown words, it is after them all."""
    for place, pattern in enumerate(field.means):
        needs = [set(need.split("|")) for need in pattern.split()]
        if all(need & has for need in needs) and has <= {UNKNOWN, *field.also, *also}.union(*needs):
            return place + len(field.means) * (UNKNOWN in has)
    return None


def _meanings(text: str) -> Iterator[str]:
    for sign, word in _SIGNS:
        text = re.sub(sign, word, text)
    words = [word for word in snake_case(unaccented(text)).split("_") if word and word not in _FILLERS]
    while words:
        length = next((n for n in range(LONGEST_PHRASE, 1, -1) if "".join(words[:n]) in _MEANING), 1)
        word, words = "".join(words[:length]), words[length:]
        yield from _split(word) or _known_half(word)


@lru_cache(maxsize=4096)
def _split(word: str) -> tuple[str, ...]:
    """The meanings of the known words that make up this one, or none."""
    if whole := _MEANING.get(word) or _BY_STEM.get(_ENDING.sub("", word, count=1)) or _BY_STUB.get(word):
        return (whole,)
    for end in range(len(word) - 2, 1, -1) if len(word) <= LONGEST_WORD else ():
        head, tail = word[:end], word[end:]
        if (first := _MEANING.get(head) or _BY_STUB.get(head)) and _may_be_half(head):
            for rest in (tail.removeprefix(joint) for joint in _JOINTS if tail.startswith(joint)):
                if _may_be_half(rest) and _split(rest):
                    return (first, *_split(rest))
    return ()


def _known_half(word: str) -> tuple[str, ...]:
    """A compound is of the kind that its last word says: `Fortschrittsstatus` is some status."""
    ends = (word[start:] for start in range(3, len(word) - LEAST_HALF + 1))
    return (UNKNOWN, *next(((_MEANING[end],) for end in ends if end in _MEANING), ()))


def _may_be_half(word: str) -> bool:
    return len(word) > 2 or word in _SHORT_HALVES
