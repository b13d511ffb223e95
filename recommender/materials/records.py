"""All that the graph knows of parts and materials, with what is worked out from it once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from recommender.materials.catalogue import Catalogue
from recommender.materials.explain.similar import Similarity
from recommender.materials.knowledge.fit import Fit
from recommender.materials.knowledge.joining import Joining
from recommender.materials.knowledge.judge import Judge
from recommender.materials.knowledge.limits import Requirement
from recommender.materials.knowledge.reference import Reference
from recommender.materials.knowledge.service import Service
from recommender.materials.parts import Parts
from recommender.materials.precedents import Precedents, choices_of

SURVEYS: dict[str, Callable[[Parts], pd.DataFrame]] = {
    "choices": choices_of,
    "traits": lambda parts: parts.traits,
    "measures": lambda parts: parts.measures,
    "kinds": lambda parts: pd.DataFrame({"kind": parts.kinds, "noun": parts.nouns}, dtype="str"),
}
"""All that a question about one part needs to know of the others. Each takes a pass over every part."""


@dataclass(frozen=True)
class Design:
    parts: Parts
    catalogue: Catalogue
    typical: Catalogue
    """The starter catalogue, loaded or not."""
    bans: Mapping[str, str] = field(default_factory=dict)
    surveys: dict[str, pd.DataFrame] = field(default_factory=dict)
    """Those of `SURVEYS` that are known already."""

    def survey(self, name: str) -> pd.DataFrame:
        if name not in self.surveys:
            self.surveys[name] = SURVEYS[name](self.parts)
        return self.surveys[name]

    @cached_property
    def used(self) -> pd.Index:
        """The materials that parts are made of. A model's chances are over these."""
        return pd.Index(sorted(self.parts.uses["material"].unique()), dtype="str")

    @cached_property
    def usage(self) -> tuple[np.ndarray, np.ndarray]:
        """The part's row, and the material's place in `used`, of each use."""
        return self.parts.uses["row"].to_numpy(), self.used.get_indexer(self.parts.uses["material"])

    @cached_property
    def reference(self) -> Reference:
        return Reference(self.typical, self.catalogue)

    @cached_property
    def joining(self) -> Joining:
        return Joining(self.catalogue, self.used, self.reference)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.catalogue, self.reference, self.bans)

    @cached_property
    def fit(self) -> Fit:
        return Fit(self.catalogue, self.reference)

    @cached_property
    def precedents(self) -> Precedents:
        return Precedents(self.survey("choices"), self.joining)

    @cached_property
    def similarity(self) -> Similarity:
        return Similarity(self.parts.table["part"], self.survey("traits"), self.survey("measures"))

    @cached_property
    def strange(self) -> np.ndarray:
        """[materials] The company's own that are no known grade and list no uses, so may suit any part."""
        return ~self.catalogue.is_starter & ~self.reference.is_known & ~self.fit.lists_uses

    def limits(self, service: Service) -> tuple[Requirement, ...]:
        return (*service.limits, *self.judge.bans)
