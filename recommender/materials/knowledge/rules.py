"""What parts do and meet, read from the TOML files beside this one. Each file explains itself."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from recommender.text.names import plain

Words = tuple[str, ...]
_WORD_LISTS = (
    "fillers",
    "machines",
    "leading",
    "hosts",
    "holders",
    "wetting",
    "forms",
    "cuts",
    "catchalls",
    "vague",
    "wholes",
)


@dataclass(frozen=True)
class Condition:
    """A medium, or any other circumstance of service."""

    name: str
    media: Words = ()
    hottest: float | None = None
    coldest: float | None = None
    limits: Words = ()
    favours: Words = ()
    spares: Words = ()
    contained: bool = False
    up_to: float | None = None
    stronger: str = ""
    hotter: str = ""
    weak: bool = False
    corrodes: bool = False
    akin: Words = ()
    pattern: str = ""

    @property
    def is_fluid(self) -> bool:
        """What the machine holds, if that asks anything of a material."""
        return self.contained and bool(self.media or self.limits)


@dataclass(frozen=True)
class Function:
    name: str
    kind: str
    limits: Words = ()


@dataclass(frozen=True)
class Kind:
    name: str
    usual: Words
    does: Words = ()
    meets: Words = ()
    hottest: float | None = None
    shape: str = ""
    dry: bool = False
    remote: bool = False
    literal: bool = False


@dataclass(frozen=True)
class Rules:
    conditions: Mapping[str, Condition]
    """By each of its names, in `plain` form. So are the functions."""
    functions: Mapping[str, Function]
    kinds: Mapping[str, Kind]
    kinds_by_noun: Mapping[str, list[tuple[Words, Kind]]]
    """By its last word, each name of each kind."""
    kind_names: Mapping[str, str]
    """As they are written: a lens is no `len`."""
    groups: Mapping[str, Words]
    substances: Mapping[str, str]
    units: Mapping[str, float]
    abbreviations: Mapping[str, str]
    german: Mapping[str, str]
    classes: Mapping[str, list[str]]
    """Those of each word or pair of words."""
    fillers: frozenset[str]
    machines: frozenset[str]
    leading: frozenset[str]
    hosts: frozenset[str]
    holders: frozenset[str]
    wetting: frozenset[str]
    forms: frozenset[str]
    cuts: frozenset[str]
    catchalls: frozenset[str]
    vague: frozenset[str]
    wholes: frozenset[str]
    articles: frozenset[str]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        names = (*self.kinds, *self.conditions, *self.classes, *self.fillers, *self.machines)
        return frozenset(" ".join(names).split())

    @cached_property
    def heating(self) -> frozenset[str]:
        """The names of the hot conditions."""
        return frozenset(name for name, one in self.conditions.items() if one.hottest)

    @cached_property
    def patterned(self) -> list[Condition]:
        return list({one.name: one for one in self.conditions.values() if one.pattern}.values())

    def grades(self, names: Words) -> Iterator[str]:
        """With each `@group` spelled out."""
        for name in names:
            yield from self.grades(self.groups[name[1:]]) if name.startswith("@") else [name]


@cache
def rules() -> Rules:
    service, parts, words = map(_read, ("service", "kinds", "words"))
    media = {name: {"media": name} | entry for name, entry in service["media"].items()}
    groups = {name: _listed(members) for name, members in parts.pop("groups").items()}
    written = (one for name, entry in parts.items() for one in (name, *_listed(entry.get("names", ""))))
    kind_names = {plain(name): name for name in written}
    kinds, by_noun = _by_name(Kind, parts), defaultdict(list)
    for name, kind in kinds.items():
        by_noun[name.rpartition(" ")[2]].append((tuple(name.split()), kind))
    conditions = _by_name(Condition, media | service["conditions"])
    return Rules(
        conditions,
        _by_name(Function, service["functions"]),
        kinds,
        dict(by_noun),
        kind_names,
        groups,
        {
            plain(one): name
            for name, others in service["substances"].items()
            for one in (name, *_listed(others))
        },
        service["units"],
        words["abbreviations"],
        words["german"],
        _classes(words["classes"], conditions),
        articles=frozenset(map(plain, _listed(words["articles"]))),
        **{key: frozenset(plain(words[key]).split()) for key in _WORD_LISTS},
    )


def _classes(members: Mapping[str, str], conditions: Mapping[str, Condition]) -> dict[str, list[str]]:
    classes = defaultdict(list)
    for name, listed in members.items():
        own = _listed(listed)
        brought = (word for word, one in conditions.items() if _is_brought(one, own))
        for member in (*(plain(one) for one in own if not one.startswith("@")), *brought):
            classes[member].append(name)
    return dict(classes)


def _is_brought(condition: Condition, members: Words) -> bool:
    return f"@{condition.name}" in members or ("@contained" in members and condition.is_fluid)


def _by_name(make: Any, entries: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, entry in entries.items():
        names = (name, *_listed(entry.pop("names", "")))
        fields = {
            key: _listed(one) if make.__annotations__[key] is Words else one for key, one in entry.items()
        }
        found |= dict.fromkeys(map(plain, names), make(name, **fields))
    return found


def _listed(text: str) -> Words:
    return tuple(filter(None, map(str.strip, text.split(";"))))


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))
