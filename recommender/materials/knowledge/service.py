"""A part's function and service, from its name and attributes, and the limits that follow from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from recommender.materials.knowledge.limits import (
    FREEZING,
    HOTTEST,
    RESISTS,
    WARM,
    Basis,
    Requirement,
    in_service_at,
    media_named,
    temperature_limit,
)
from recommender.materials.knowledge.rules import Condition, Function, Kind, Words, rules
from recommender.materials.knowledge.vocabulary import words_in
from recommender.materials.knowledge.wording import Name, conditions_in, read_name
from recommender.text.names import plain

KIND, FUNCTION, MEDIUM, SERVICE = "kind", "function", "medium", "service"
MEDIUM_COLUMNS = (MEDIUM, "media", "fluid", "fluids", "exposed_to")
SERVICE_COLUMNS = (SERVICE, "environment")
SETTING_COLUMNS = ("assembly", "product", "application")
COLUMNS = (KIND, FUNCTION, *MEDIUM_COLUMNS, *SERVICE_COLUMNS, *SETTING_COLUMNS)
WETTED = {"seals", "conveys", "contains"}
"""Only parts that do this are sure to touch the medium that their assembly or product is named for."""
REMOTE_CELSIUS = 100
"""As hot as a `remote` part gets on a hot machine."""
UNCLEAR = "unclear service"
ONLY_NOUN = "of its name, little but the noun is known to the rules"
MAY_BE_WET = "its name does not say whether the fluid reaches it"
AS_FOR_ANY = "as for any"

Attributes = tuple[tuple[str, str], ...]


class Met(NamedTuple):
    condition: Condition
    because: str
    """Empty where the part states it."""


@dataclass(frozen=True)
class Service:
    kind: Kind | None
    called: str
    """The name by which its kind was found."""
    functions: Words
    states_function: bool
    conditions: tuple[Met, ...]
    limits: tuple[Requirement, ...]
    """All that a material must meet, the part's own requirements first."""
    what: str
    """Its kind or else its noun."""
    noun: str
    """Parts that share this and `what` are such parts to each other: a wire is no precedent for a busbar."""

    def __hash__(self) -> int:
        return hash((self.what, *(one.text for one in self.limits)))

    @cached_property
    def media(self) -> dict[str, bool]:
        """Each, and whether it was inferred."""
        resisted = [one for one in self.limits if one.property == RESISTS and one.operator == "="]
        return {medium: one.is_inferred() for one in reversed(resisted) for medium in one.media()}

    @property
    def states_limits(self) -> bool:
        return any(one.basis == "stated" for one in self.limits)

    @property
    def doubt(self) -> str:
        """Why its service is unclear, if it is."""
        return next((one.because for one in self.conditions if one.condition.name == UNCLEAR), "")

    def asks_by_its_noun(self, limit: Requirement) -> bool:
        """Whether nothing speaks for this limit but the kind that the part was read as."""
        if limit.basis == "function":
            return not self.states_function
        return limit.property == HOTTEST and limit.because == f"{AS_FOR_ANY} {self.called}"


def read_service(text: str, attributes: Attributes, requirements: tuple[Requirement, ...]) -> Service:
    """What the part states takes the place of what its name suggests."""
    # Most products' names say nothing of a fluid. Without them, the parts of many products are read once.
    telling = tuple(one for one in attributes if one[0] not in SETTING_COLUMNS or _fluids_of(one[1]))
    return _service(read_name(text), telling, requirements)


@lru_cache(maxsize=100_000)
def _fluids_of(setting: str) -> tuple[Met, ...]:
    found = conditions_in(words_in(setting), setting)
    return tuple(
        Met(replace(one, hottest=None), f"'{words}' in {setting}") for words, one in found if one.contained
    )


@lru_cache(maxsize=200_000)
def _service(name: Name, attributes: Attributes, requirements: tuple[Requirement, ...]) -> Service:
    def given(*columns: str) -> list[str]:
        return [value for column, value in attributes if column in columns]

    known, services, media = rules().functions, given(*SERVICE_COLUMNS), given(*MEDIUM_COLUMNS)
    stated = [known[word] for word in map(plain, given(FUNCTION)) if word in known]
    kind, called = _kind(name, given(KIND), stated)
    functions = stated or [known[plain(one)] for one in (kind.does if kind else ())]
    does = tuple(function.name for function in functions)

    inferred = [] if services else _inferred(name, kind, called, given(*SETTING_COLUMNS))
    met = [one for one in inferred if not (media and (one.condition.media or one.condition.is_fluid))] + list(
        _stated(services, media)
    )
    met = list({one.condition.name: one for one in met if not {*one.condition.spares} & {*does}}.values())

    usual = _usual_temperatures(None if services else kind, called, met)
    heat = _temperatures(name.celsius, usual, requirements)
    limits = [*map(_as_hot_as_named, requirements), *heat, *_limits(functions, met)]
    distinct: dict[str, Requirement] = {}
    for limit in limits:
        distinct.setdefault(limit.text, limit)
    what = kind.name if kind else next(map(plain, given(KIND)), name.noun)
    held = in_service_at([*distinct.values()])
    return Service(kind, called, does, bool(stated), tuple(met), held, what, called.rpartition(" ")[2])


def _kind(name: Name, kinds: Sequence[str], functions: Sequence[Function]) -> tuple[Kind | None, str]:
    """A stated kind wins unless the name only makes it more precise, and a stated function over both."""
    given = next((one for one in map(read_name, kinds) if one.kind), name)
    is_refined = (
        name.kind and given.kind and (given.noun == name.noun or {*given.kind.does} & {*name.kind.does})
    )
    read = name if is_refined else given
    if functions and not (read.kind and any(one.name in read.kind.does for one in functions)):
        return rules().kinds.get(functions[0].kind), functions[0].kind
    return read.kind, rules().kind_names.get(" ".join(read.kind_words), "")


def _inferred(name: Name, kind: Kind | None, called: str, settings: Sequence[str]) -> list[Met]:
    is_told = any(one.is_fluid and not one.weak for _, one in name.conditions)
    named = [
        Met(one, f"'{words}' in the name") for words, one in name.conditions if not (is_told and one.weak)
    ]
    if kind is None:
        return named
    doubts = [ONLY_NOUN] if name.is_vague and kind is name.kind and not named else []
    if kind.dry and rules().wetting.isdisjoint(name.words):
        if not kind.remote and any(one.contained and _corrodes(one) for one, _ in named):
            doubts.append(MAY_BE_WET)
        named = [one for one in named if not one.condition.contained]
    if kind.remote:
        named = [Met(_from_afar(one), because) for one, because in named]
    usual = [Met(rules().conditions[plain(one)], f"{AS_FOR_ANY} {called}") for one in kind.meets]
    if any(one.condition.is_fluid for one in named):  # an oil seal for brake fluid
        usual = [one for one in usual if not one.condition.contained or one.condition.hottest]
    met = [*usual, *named]
    if WETTED & {*kind.does} and not any(one.condition.media or one.condition.contained for one in met):
        met += [one for setting in settings for one in _fluids_of(setting)]
    return [*met, *(Met(rules().conditions[UNCLEAR], doubt) for doubt in doubts)]


def _corrodes(condition: Condition) -> bool:
    return any(
        rules().conditions[one].corrodes
        for one in condition.akin or condition.media
        if one in rules().conditions
    )


def _from_afar(condition: Condition) -> Condition:
    is_hot = (condition.hottest or 0) > REMOTE_CELSIUS and not condition.media
    return Condition(condition.name, hottest=REMOTE_CELSIUS) if is_hot else condition


def _stated(services: Sequence[str], media: Sequence[str]) -> Iterator[Met]:
    """What is read from only a part of a value, as oil from pine oil, is an inference."""
    for value in (*services, *media):
        found = conditions_in(words_in(value), value)
        for words, one in found:
            is_told = value in services or not one.media or {*one.media} <= {*media_named(value)}
            yield Met(one, "" if is_told and not one.akin else f"'{words}' in '{value}'")
        if not found and value in media:  # it stands for itself: a company's catalogue may rate it
            yield Met(Condition(value, (value,)), "")


def _as_hot_as_named(limit: Requirement) -> Requirement:
    """To resist hot oil is more than to resist oil."""
    known = rules().conditions.get(plain(limit.value)) if limit.property == RESISTS else None
    if known and known.hottest and known.name.startswith("hot") and known.name not in known.media:
        return replace(limit, temperature=FREEZING + known.hottest)
    return limit


def _usual_temperatures(kind: Kind | None, called: str, met: Sequence[Met]) -> list[tuple[float, str]]:
    """In degC, each with its reason. What is only warm asks nothing."""
    ends = [(end, because) for one, because in met for end in (one.hottest, one.coldest) if end]
    if kind and kind.hottest:
        ends.insert(0, (kind.hottest, f"{AS_FOR_ANY} {called}"))
    return [one for one in ends if not 0 < one[0] <= WARM - FREEZING]


def _temperatures(
    named: Sequence[float], usual: Sequence[tuple[float, str]], requirements: Sequence[Requirement]
) -> Iterator[Requirement]:
    """The hottest and the coldest. A figure in the name is the designer's word, and a limit more so."""
    for is_hot, extreme in ((True, max), (False, min)):
        ends = [(value, "") for value in named if (value > 0) == is_hot]
        if ends := ends or [one for one in usual if (one[0] > 0) == is_hot]:
            limit = temperature_limit(*extreme(ends))
            side = ">" if limit.property == HOTTEST else "<"
            if not any((one.property, one.operator[0]) == (limit.property, side) for one in requirements):
                yield limit


def _limits(functions: Sequence[Function], met: Sequence[Met]) -> Iterator[Requirement]:
    for function in functions:
        yield from (_limit(rule, "function", f"it {function.name}") for rule in function.limits)
    for condition, because in met:
        basis: Basis = "service" if because else "stated"
        yield from (_limit(rule, basis, because) for rule in condition.limits)
        kelvin = FREEZING + condition.hottest if condition.hottest else None
        if condition.akin:
            because += f"; where it is not rated, judged as {' and '.join(condition.akin)}"
        for medium in condition.media:
            yield replace(_limit(f"{RESISTS} = {medium}", basis, because), temperature=kelvin)


def _limit(rule: str, basis: Basis, because: str) -> Requirement:
    name, operator, value = rule.split(" ", 2)
    if operator in ("=", "!="):
        return Requirement(rule, name, operator, value, basis=basis, because=because)
    number, unit = value.split()
    scale = rules().units[unit]
    return Requirement(rule, name, operator, float(number) * scale, unit, scale, basis=basis, because=because)
