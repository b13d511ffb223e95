"""Every material against a limit or a ban. Where its entry is silent, what is typical of its grade speaks.

That never goes for a figure that a designer asks for: only the catalogue's own value can meet one.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache, partial

import numpy as np

from recommender.materials.catalogue import FAMILY, Catalogue
from recommender.materials.finding import Finding
from recommender.materials.knowledge import screening
from recommender.materials.knowledge.families import family_named
from recommender.materials.knowledge.limits import CONTAINS, MATERIAL, RESISTS, Requirement, Standing
from recommender.materials.knowledge.reference import Reference
from recommender.materials.knowledge.rules import rules
from recommender.materials.knowledge.service import Service
from recommender.text.names import plain

REMEMBERED_LIMITS = 4_096


class Judge:
    def __init__(self, catalogue: Catalogue, reference: Reference, bans: Mapping[str, str]) -> None:
        """`bans` has the reason for each."""
        self._catalogue, self._reference, self._bans = catalogue, reference, bans
        self._own = lru_cache(REMEMBERED_LIMITS)(partial(screening.standings, catalogue=catalogue))
        self._typical = lru_cache(REMEMBERED_LIMITS)(
            partial(screening.standings, catalogue=reference.typical)
        )
        self._silent = lru_cache(REMEMBERED_LIMITS)(partial(screening.is_silent, catalogue=catalogue))
        self.standings = lru_cache(REMEMBERED_LIMITS)(self._standings)

    @cached_property
    def bans(self) -> tuple[Requirement, ...]:
        """Also those that a catalogue marks in a column `banned`."""
        catalogue, limits = self._catalogue, []
        listed = {plain(one) for one in catalogue.values_of(CONTAINS)["value"].unique()}
        for name, reason in self._bans.items():
            is_substance = plain(name) in rules().substances or plain(name) in listed
            about = CONTAINS if is_substance else FAMILY if family_named(name) else MATERIAL
            limits.append(Requirement(f"no {name}", about, "!=", name, basis="ban", because=reason))
        if len(catalogue.values_of("banned")):
            limits.append(Requirement("not marked as banned", "banned", "!=", "yes", basis="ban"))
        return tuple(limits)

    def findings(self, limit: Requirement, rows: np.ndarray) -> list[Finding]:
        found = screening.findings(limit, self._catalogue, rows, self._own(limit))
        if akin := limit.akin():
            is_unrated = self._silent(limit)[rows]
            return [
                Finding(other, text=f"{limit.value} is not rated; {other}") if unrated else own
                for own, other, unrated in zip(found, self.findings(akin, rows), is_unrated, strict=True)
            ]
        for finding, row, standing in zip(found, rows, self.standings(limit)[rows], strict=True):
            is_lent = (
                standing == Standing.UNVERIFIED and limit.property == RESISTS and self._silent(limit)[row]
            )
            if is_lent or finding["standing"] != str(Standing(standing)):
                finding.update(standing=str(Standing(standing)), text=self._lent_text(limit, row, standing))
        return found

    def typical_passes(self, limits: Iterable[Requirement]) -> np.ndarray:
        """[typical]"""
        passes = np.ones(len(self._reference.typical), bool)
        for limit in (one for one in limits if one.property != MATERIAL):
            passes &= self._typical(limit.akin() or limit) == Standing.PASSES
        return passes

    def suffices(self, limit: Requirement, service: Service) -> np.ndarray:
        """[materials] Whether what each may stand for has a usual grade that passes, or mostly passes."""
        likes = self._reference.likes
        passing = likes & self.typical_passes([limit])
        usual = self._reference.places_of(service.kind.usual) if service.kind else []
        return passing[:, usual].any(axis=1) | (2 * passing.sum(axis=1) >= likes.sum(axis=1))

    def _standings(self, limit: Requirement) -> np.ndarray:
        """[materials]"""
        if limit.property == MATERIAL:
            is_it = self._goes_by(limit.value, whole=limit.operator == "=")
            return np.where(is_it == (limit.operator == "="), Standing.PASSES, Standing.FAILS).astype(np.int8)
        own = self._own(limit).copy()
        if akin := limit.akin():
            return np.where(self._silent(limit), self.standings(akin), own)
        if limit.basis == "ban" and limit.property == "banned":
            return np.where(own == Standing.FAILS, own, Standing.PASSES).astype(np.int8)
        if limit.basis == "stated" and limit.is_numeric():
            return own
        if limit.basis == "function" and limit.property == FAMILY:  # it only rules out the absurd
            return np.where(own == Standing.UNVERIFIED, Standing.PASSES, own).astype(np.int8)
        silent = np.flatnonzero(self._silent(limit))
        own[silent] = self._lent(limit, silent)
        if limit.property == CONTAINS and limit.operator == "!=":
            own[[row for row in silent if mentions(self._catalogue.ids[row], limit)]] = Standing.FAILS
        return own

    def _lent(self, limit: Requirement, rows: np.ndarray) -> np.ndarray:
        reference, likes = self._reference, self._reference.likes[rows]
        typical = self._typical(limit)
        passing, failing = (
            (likes & (typical == one)).sum(axis=1) for one in (Standing.PASSES, Standing.FAILS)
        )
        is_family = self._catalogue.family_words[rows] != ""
        is_named = reference.is_known[rows] | is_family
        is_whole = passing == likes.sum(axis=1)
        outcomes = {
            Standing.FAILS: (failing > 0) & (passing == 0) & ~(is_family & (failing < likes.sum(axis=1))),
            Standing.PASSES: (passing > 0) & is_whole & (is_named | (limit.basis != "stated")),
            Standing.PARTLY: (passing > 0) & is_named,
        }
        return np.select(list(outcomes.values()), list(outcomes), Standing.UNVERIFIED)

    def _lent_text(self, limit: Requirement, row: int, standing: int) -> str:
        typical, places = self._reference.typical, np.flatnonzero(self._reference.likes[row])
        if len(places) == 1 and limit.property != MATERIAL:
            finding = screening.findings(limit, typical, places, self._typical(limit))[0]
            if (
                finding["standing"] == str(Standing(standing))
                and not screening.is_silent(limit, typical)[places[0]]
            ):
                return f"{finding}, as is typical of {typical.ids[places[0]]}"
        return f"{limit.text}: {screening.WORDS[str(Standing(standing))]}"

    def _goes_by(self, name: str, whole: bool) -> np.ndarray:
        """[materials] Unless `whole`, PTFE is also in "PTFE, glass filled", and brass in every brass."""
        catalogue, typical = self._catalogue, self._reference.typical

        def hits(among: Catalogue) -> np.ndarray:
            found = np.array(
                [not whole and f" {plain(name)} " in f" {plain(one)} " for one in among.ids], bool
            )
            rows, near = among.match(name)
            found[[] if near else rows] = True
            return found

        return hits(catalogue) | (self._reference.grades & hits(typical)).any(axis=1)


def mentions(text: str, limit: Requirement) -> bool:
    """Whether a text such as "cadmium plated" names a substance of the limit, other than as "lead-free"."""
    substances = rules().substances
    wanted = {substances.get(choice, choice) for choice in limit.choices()}
    names = {name for name, substance in substances.items() if substance in wanted} | wanted
    return any(re.search(rf"(?<!\bno )\b{re.escape(name)}\b(?! free)", plain(text)) for name in names)
