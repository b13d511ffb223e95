"""How much of a part a listed material is. A cord that is listed in rubber has a conductor all the same."""

import re
from typing import NamedTuple

from recommender.materials.knowledge.rules import rules
from recommender.materials.knowledge.service import Service
from recommender.materials.knowledge.wording import read_name
from recommender.materials.parts import PROCESS, Parts
from recommender.text.names import plain

SOURCING = (PROCESS, "make_buy", "make_or_buy", "procurement", "procurement_type", "sourcing")
_BOUGHT = re.compile(r"oem|cots|buy|bought( in| out)?|purchased?( part)?|off the shelf|assembl(y|ed)")


class Makeup(NamedTuple):
    materials: tuple[str, ...] = ()
    """All that it is listed in, if that is several."""
    is_whole: bool = False
    """Its name or its sourcing says that it is an assembly, or bought in."""


def makeups(parts: Parts) -> list[Makeup]:
    made_of = parts.by_row(parts.uses["row"].tolist(), parts.uses["material"].tolist())
    described = zip(parts.table["name"].tolist(), made_of, parts.listed(SOURCING), strict=True)
    return [
        Makeup(
            materials if len(materials) > 1 else (),
            not rules().wholes.isdisjoint(read_name(name).words)
            or any(_BOUGHT.fullmatch(plain(one)) for one in sourcing),
        )
        for name, materials, sourcing in described
    ]


def is_built_up(service: Service, makeup: Makeup) -> bool:
    return makeup.is_whole or plain(service.called) in rules().articles
