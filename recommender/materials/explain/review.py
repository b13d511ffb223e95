"""A whole parts list: each material's standing, its record in the field, and what could take its place."""

from collections.abc import Mapping
from functools import cache, partial

import numpy as np
import pandas as pd

from recommender.materials import scoring
from recommender.materials.assessment import Case, assess_one, cases_of
from recommender.materials.explain.field_record import failures_by_part
from recommender.materials.explain.makeup import Makeup, makeups
from recommender.materials.explain.substitutes import in_place_of, likeness, rivals
from recommender.materials.explain.verdict import FINISHES, Verdict, verdict
from recommender.materials.knowledge.fit import Use
from recommender.materials.knowledge.limits import Standing
from recommender.materials.knowledge.service import Service
from recommender.materials.parts import ASSEMBLY, PRODUCT, Parts
from recommender.materials.records import Design

SUBSTITUTES = 3
TRIED_WEIGHT = 2.0
NO_MATERIAL = Verdict(Standing.UNVERIFIED, ["no material is given"], None, "")
AN_ASSEMBLY: tuple = (None, None, int(Standing.UNVERIFIED), ["an assembly: see its parts"], [], False)
COLUMNS = ["part", "name", "material", "grade", "match", "standing", "reasons", "substitutes", "by_noun"]


def review(design: Design, parts: Parts, replaced: pd.DataFrame, doubts: Mapping[str, str]) -> pd.DataFrame:
    """A row for each material of each part. The worst standing is first, and within it the most replaced.

    What rests only on the part's noun comes last within its standing.
    """
    reviewer, finishes = _Reviewer(design, doubts), parts.listed(FINISHES)
    wholes = set(design.parts.facts["value"][design.parts.facts["kind"].isin([PRODUCT, ASSEMBLY])].unique())
    described = zip(parts.table["part"].tolist(), parts.table["name"].tolist(), strict=True)
    rows = [
        (part, name or None, material, *reviewer.cells(service, uses, material, finish, makeup))
        if material or wholes.isdisjoint((part, name))
        else (part, name or None, None, *AN_ASSEMBLY)
        for (part, name), (service, uses, made_of), finish, makeup in zip(
            described, cases_of(design, parts), finishes, makeups(parts), strict=True
        )
        for material in made_of or [None]
    ]
    table, record = pd.DataFrame(rows, columns=COLUMNS), failures_by_part(replaced)
    table["replacements"] = [record.get(part, (0, []))[0] for part in table["part"].tolist()]
    table["field_record"] = [record.get(part, (0, []))[1] for part in table["part"].tolist()]
    order = {"standing": False, "by_noun": True, "replacements": False, "part": True}
    table = table.sort_values(list(order), ascending=list(order.values())).drop(columns="by_noun")
    return table.assign(standing=[str(Standing(one)) for one in table["standing"]]).reset_index(drop=True)


class _Reviewer:
    """Like parts of one material are judged once."""

    def __init__(self, design: Design, doubts: Mapping[str, str]) -> None:
        self._design, self._doubts, self._ids = design, doubts, design.catalogue.ids.to_numpy(object)
        self.cells = cache(self._cells)
        self._offered, self._offers = (
            design.joining.candidates & design.catalogue.described,
            cache(self._suited),
        )
        self._passing = cache(lambda service: assess_one(design, Case(service)).passes)
        self._likeness, self._comparable = cache(partial(likeness, design)), cache(partial(rivals, design))

    def _cells(
        self, service: Service, uses: tuple[Use, ...], material: str | None, finishes: tuple, makeup: Makeup
    ) -> tuple:
        design = self._design
        found = (
            verdict(design, service, material, finishes, self._doubts, makeup) if material else NO_MATERIAL
        )
        grade, match = (
            (None, None) if found.row is None else (self._ids[found.row], "near" if found.near else "exact")
        )
        substitutes = self._substitutes(service, uses, found.row, self._classes(service, material, found))
        return grade, match, int(found.standing), found.reasons, substitutes, found.by_noun_alone

    def _classes(self, service: Service, material: str | None, found: Verdict) -> list[str] | None:
        """Where nothing speaks against wood, steel is no substitute for it. None stands for any."""
        if not material or found.standing >= Standing.DISPUTED:
            return None
        own = self._design.catalogue.classes[self._design.joining.recognised(material)[0][0]]
        is_demanding = any(one.basis != "function" for one in service.limits)
        if is_demanding and found.standing == Standing.UNVERIFIED:
            return None
        return [own] if own else []

    def _substitutes(
        self, service: Service, uses: tuple[Use, ...], row: int | None, classes: list[str] | None
    ) -> list[str]:
        """What suits the part, leaning to the like of its material. Of an unknown part, only that like."""
        if service.kind or uses:
            rows, scores = self._offers(service, uses)
            scores = scores if row is None else scores * np.sqrt(self._likeness(row)[rows])
        elif row is not None:
            rows = self._rivals(in_place_of(self._design, service, row), row)
            scores = self._likeness(row)[rows]
        else:
            return []
        best = rows[np.argsort(-scores, kind="stable")].tolist()
        of = self._design.catalogue.classes
        kept = [one for one in best if one != row and (classes is None or of[one] in classes)]
        return self._ids[kept[:SUBSTITUTES]].tolist()

    def _suited(self, service: Service, uses: tuple[Use, ...]) -> tuple[np.ndarray, np.ndarray]:
        design, assessed = self._design, assess_one(self._design, Case(service, uses))
        scores = scoring.weights(design, assessed) * np.where(design.joining.tried, TRIED_WEIGHT, 1)
        rows = np.flatnonzero(scoring.listed(design, scores, assessed) & self._offered)
        return rows, scores[rows]

    def _rivals(self, service: Service, row: int) -> np.ndarray:
        return np.flatnonzero(self._passing(service) & self._comparable(row) & self._offered)
