"""What the company has made each kind of part of, and in which service."""

from collections import Counter, defaultdict
from collections.abc import Container
from functools import cache

import numpy as np
import pandas as pd

from recommender.materials.knowledge.joining import Joining
from recommender.materials.knowledge.limits import Requirement
from recommender.materials.knowledge.service import Service
from recommender.materials.parts import Parts

ANY_SERVICE = ""


def choices_of(parts: Parts) -> pd.DataFrame:
    """How many `parts` of each `what` and `noun` are made of a `material`, under each inferred `limit`."""
    services = (parts.services[row] for row in parts.uses["row"].tolist())
    counts = Counter[tuple[str, str, str, str]]()
    for (service, material), count in Counter(
        zip(services, parts.uses["material"].tolist(), strict=True)
    ).items():
        inferred = [one.text for one in service.limits if one.is_inferred()]
        for limit in [ANY_SERVICE, *inferred] if service.what else []:
            counts[service.what, service.noun, limit, material] += count
    rows = [(*choice, count) for choice, count in counts.items()]
    return pd.DataFrame(rows, columns=["what", "noun", "limit", "material", "parts"])


class Precedents:
    def __init__(self, choices: pd.DataFrame, joining: Joining) -> None:
        self._size, self._grades = len(joining.catalogue), joining.sole_grades
        self._choices, self._rows = choices, choices.groupby(["what", "noun"]).indices
        self._chosen = cache(self._by_limit)

    def is_familiar(self, service: Service) -> bool:
        return (service.what, service.noun) in self._rows

    def of(self, service: Service, limit: Requirement | None, made_of: Container[str]) -> np.ndarray:
        """[materials] Of other such parts, under the same limit if one is given. No part is its own."""
        found = np.zeros(self._size, bool)
        chosen = self._chosen(service.what, service.noun).get(limit.text if limit else ANY_SERVICE, ())
        found[[grade for name, count, grade in chosen if count > 1 or name not in made_of]] = True
        return found

    def _by_limit(self, what: str, noun: str) -> dict[str, list[tuple[str, int, int]]]:
        chosen = defaultdict(list)
        if (what, noun) in self._rows:
            for *_, limit, name, count in self._choices.take(self._rows[what, noun]).to_numpy().tolist():
                if name in self._grades:
                    chosen[limit].append((name, count, self._grades[name]))
        return chosen
