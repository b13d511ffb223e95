"""What the other parts of a product say about a part's material."""

import numpy as np

from recommender.advice.materials.parts import ASSEMBLY, PRODUCT, Parts
from recommender.materials.matrices import membership, sum_of_others

DOUBT = 0.2
"""Added to both counts, in parts."""


def sibling_logits(parts: Parts, chosen: np.ndarray, chances: np.ndarray) -> dict[str, np.ndarray]:
    """[parts, materials] For each scope, how much more often its other parts use a material than expected.

    `chosen` holds what each part is made of, and `chances` what its description alone would suggest.
    A part with no sibling of known material gets zeros.
    """
    expected = chances * chosen.any(axis=1, keepdims=True)
    products = parts.values_of(PRODUCT)[["row", "value"]].rename(columns={"value": PRODUCT})
    scopes = {
        "product": products.assign(value="all"),
        "assembly": products.merge(parts.values_of(ASSEMBLY), on="row"),
        "kind": products.assign(value=parts.kinds[products["row"]]),
        "noun": products.assign(value=parts.nouns[products["row"]]),
        # Where one product's "steel" is another's "metal", the parts that look like steel show it.
        "lookalike": products.assign(value=chances.argmax(axis=1)[products["row"]]),
    }
    logits = {}
    for scope, members in scopes.items():
        members = members[members["value"] != ""]
        inside = membership(members["row"], members.groupby([PRODUCT, "value"]).ngroup(), len(parts))
        logits[scope] = np.log(
            (sum_of_others(inside, chosen) + DOUBT) / (sum_of_others(inside, expected) + DOUBT)
        )
    return logits
