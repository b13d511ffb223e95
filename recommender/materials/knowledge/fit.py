"""The reasons that need no parts list: a material is usual for the kind of part, or lists the use."""

from collections import defaultdict
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from recommender.materials.catalogue import Catalogue
from recommender.materials.knowledge.ratings import GOOD
from recommender.materials.knowledge.reference import Reference
from recommender.materials.knowledge.rules import Kind, Words, rules
from recommender.materials.knowledge.service import Service
from recommender.materials.knowledge.vocabulary import words_in
from recommender.materials.knowledge.wording import Name, read_name
from recommender.materials.parts import PROCESS, Parts
from recommender.text.names import plain

USES = ("uses", "typical_uses", "applications")
DECAY = 0.6
"""Each place down a kind's usual grades, among those that pass."""
ORDINARY = 6
"""So many of a kind's usual grades are for ordinary service."""
LEAST_USUAL = 0.01
OWN_USE, PRECISE_USE, PLAIN_USE, LOOSE_USE = 1.0, 0.55, 0.005, 0.002
"""A use in the company's catalogue; one that says more than the kind; one that does not; the noun alone,
in the company's catalogue."""
ONLY_GOOD = 0.8
"""For each medium that it resists less than excellently."""
UNSUITED_PROCESS = 0.05
COSTS = {"medium": 0.7, "high": 0.4}
STARTER_WEIGHT = 0.5
STRUCTURAL = {"carries load", "drives", "fastens", "encloses"}
REMEMBERED = 20_000


class Use(NamedTuple):
    row: int
    text: str
    weight: float


class Fit:
    def __init__(self, catalogue: Catalogue, reference: Reference) -> None:
        self._catalogue, self._reference = catalogue, reference
        self._listed = catalogue.facts[catalogue.facts["kind"].isin(USES)]
        self.lists_uses = np.isin(np.arange(len(catalogue)), self._listed["row"])
        self.plausible, self._uses_of = cache(self._plausible), lru_cache(REMEMBERED)(self._find_uses)

    def weights(self, service: Service, uses: tuple[Use, ...], passes: np.ndarray) -> np.ndarray:
        """[materials] 0 where there is no reason for it."""
        weights = np.zeros(len(self._catalogue))
        if places := self._places(service, passes):
            grades = self._reference.grades[:, places]
            ahead = np.cumsum(offered := grades[passes].any(axis=0)) - offered
            weights = (grades * (DECAY**ahead).clip(LEAST_USUAL)).max(axis=1)
        for row, _, weight in (use for use in uses if use.weight != PLAIN_USE or weights[use.row]):
            weights[row] += weight * self.thrift[row]
        return weights * ONLY_GOOD ** (self._catalogue.ratings.table(list(service.media)) == GOOD).sum(axis=1)

    def uses_of(self, text: str, service: Service) -> tuple[Use, ...]:
        """Each material's most precise use that this part is. A turbine blade is no mere blade."""
        return self._uses_of(read_name(text), service)

    def _find_uses(self, name: Name, service: Service) -> tuple[Use, ...]:
        found: dict[int, Use] = {}
        nouns = {name.noun, service.what} if service.kind is name.kind else {service.what}
        said, precision = {*name.words}, len(name.kind_words)
        listed = [(words_in(use), row, use) for one in nouns for row, use in self._by_noun.get((one,), ())]
        for words, row, use in sorted(listed, key=lambda one: (len(one[0]), one)):
            is_said = said.issuperset(words[:-1])
            is_near = len(words) >= precision or (len(words) == precision - 1 and _does_alike(use, service))
            if is_said and is_near and not self._catalogue.is_starter[row]:
                found[row] = Use(row, use, OWN_USE * len(words))
            elif is_said and len(words) >= precision:
                found[row] = Use(row, use, PRECISE_USE if len(words) > precision else PLAIN_USE)
            elif not service.kind and not self._catalogue.is_starter[row]:
                found.setdefault(row, Use(row, use, LOOSE_USE))
        return tuple(sorted(found.values()))

    def _plausible(self, kind: Kind | None) -> np.ndarray:
        """[materials] Of a family that such parts are made of, and not meant for something else."""
        catalogue, reference = self._catalogue, self._reference
        if not kind:
            return ~self.specialists
        families = reference.typical.families[reference.places_of(kind.usual)]
        is_akin = reference.likes[:, np.isin(reference.typical.families, families)].any(axis=1)
        return (
            is_akin | np.isin(catalogue.families, families) | ~reference.likes.any(axis=1)
        ) & ~self.specialists

    @cached_property
    def uncatalogued(self) -> np.ndarray:
        """[materials] Those that only a parts list names, so that nothing speaks against them."""
        return ~self._catalogue.described & ~self.specialists

    def in_reserve(self, kind: Kind) -> np.ndarray:
        """[materials] Where a part only has to hold, any metal may do for the ordinary metal."""
        first = self._reference.places_of(kind.usual)[0]
        is_plain = self._reference.typical.classes[first] == "metal" and STRUCTURAL.issuperset(
            kind.does or ["none"]
        )
        return (self._catalogue.classes == "metal") & is_plain

    def contenders(self, kind: Kind | None) -> np.ndarray:
        """[materials] What a wish may bring in for a plain beam or panel."""
        is_plain = kind and kind.shape in ("beam", "panel") and kind.does == ("carries load",)
        return self._reference.among(("@contenders",)) & bool(is_plain)

    def by_process(self, parts: Parts) -> np.ndarray:
        """[parts, materials] A process that no material lists, such as "bought in", says nothing."""
        suited = np.zeros((len(parts), len(self._catalogue)), bool)
        for process, rows in parts.values_of(PROCESS).groupby("value")["row"]:
            suited[rows] |= self._catalogue.suited_to(process)
        unsuited = suited.any(axis=1, keepdims=True) & self._catalogue.has_processes & ~suited
        return np.where(unsuited, UNSUITED_PROCESS, 1)

    @cached_property
    def general(self) -> np.ndarray:
        return self._reference.among(("@general",))

    @cached_property
    def specialists(self) -> np.ndarray:
        return self._reference.among(("@specialists",))

    @cached_property
    def thrift(self) -> np.ndarray:
        thrift, costs = np.ones(len(self._catalogue)), self._catalogue.values_of("cost")
        thrift[costs["row"]] = [COSTS.get(plain(cost), 1.0) for cost in costs["value"].tolist()]
        return thrift

    @cached_property
    def costly(self) -> np.ndarray:
        return (self.thrift <= COSTS["high"]) & self._catalogue.is_starter

    @cached_property
    def preference(self) -> np.ndarray:
        return np.where(self._catalogue.is_starter, STARTER_WEIGHT, 1.0)

    def _places(self, service: Service, passes: np.ndarray) -> list[int]:
        """The typical grades that there is a reason for, in order. With no part, the service is one."""
        if service.kind:
            return self._in_order(service.kind, service, passes)
        return [] if service.what else list(dict.fromkeys(chain(*self._favoured(service))))

    def _in_order(self, kind: Kind, service: Service, passes: np.ndarray) -> list[int]:
        """The kind's usual grades, with those first that a condition beyond the kind's own favours.

        Food favours stainless steel, but not for a crate: while the ordinary choice will do, its class stays.
        """
        reference = self._reference
        usual, is_offered = reference.places_of(kind.usual), reference.grades[passes].any(axis=0)
        favoured = self._favoured(service)
        first = next((place for place in usual if is_offered[place]), usual[0])
        classes = {reference.typical.classes[first], reference.typical.classes[usual[0]]}
        ranks = {place: [one.index(place) for one in favoured if place in one] for place in usual}
        by_favour = sorted(
            usual, key=lambda place: (-len(ranks[place]), usual.index(place) + sum(ranks[place]))
        )
        is_open = first in self._costly_grades
        leaders = [
            one
            for one in by_favour
            if ranks[one] and is_offered[one] and (is_open or reference.typical.classes[one] in classes)
        ]
        order = list(dict.fromkeys([*(leaders or [first]), *by_favour]))
        if first == usual[0]:
            if not any(one.basis == "service" for one in service.limits):
                return order
            classes.update(reference.typical.classes[usual[:ORDINARY]])
        # Far down a list, another class is there for another service: a ceramic is no second choice to PEEK.
        classes.add(reference.typical.classes[order[0]])
        return [
            one
            for one in order
            if reference.typical.classes[one] in classes or ranks[one] or not is_offered[one]
        ]

    def _favoured(self, service: Service) -> list[list[int]]:
        """The grades that each condition favours, but for those that any such part meets."""
        known, usual = rules().conditions, service.kind.meets if service.kind else ()
        conditions = [one.condition for one in service.conditions]
        conditions += [known[one] for one, inferred in service.media.items() if not inferred and one in known]
        favours = {one.name: one.favours for one in conditions if one.name not in usual}
        return [self._reference.places_of(names) for names in favours.values()]

    @cached_property
    def _costly_grades(self) -> set[int]:
        costs = self._reference.typical.values_of("cost")
        return set(costs["row"][costs["value"] == "high"].tolist())

    @cached_property
    def _by_noun(self) -> dict[Words, list[tuple[int, str]]]:
        """By its last word, each use and its material."""
        uses = defaultdict(list)
        for row, use in zip(self._listed["row"].tolist(), self._listed["value"].tolist(), strict=True):
            uses[words_in(use.rpartition(" ")[2])[-1:]].append((row, use))
        return dict(uses)


def _does_alike(use: str, service: Service) -> bool:
    """A fuel seal is a seal, but a fan blade is no blade."""
    kind = read_name(use).kind
    return not kind or kind is service.kind or not {*kind.does}.isdisjoint(service.functions)
