"""What the other parts of a product say about a part's material."""

import numpy as np
import pandas as pd

from recommender.materials.parts import ASSEMBLY, PRODUCT, Parts
from recommender.matrices import membership, sum_of_others

DOUBT = 0.2
"""Added to both counts, in parts."""


def sibling_logits(parts: Parts, chosen: np.ndarray, chances: np.ndarray) -> dict[str, np.ndarray]:
    """[parts, materials] For each scope, how much more often its other parts use a material than expected.

    `chosen` holds what each part is made of, and `chances` what its description alone would suggest.
    A part with no sibling of known material gets zeros.
    """
    expected = chances * chosen.any(axis=1, keepdims=True)
    products, assemblies = parts.values_of(PRODUCT), parts.values_of(ASSEMBLY)
    rows, product = products["row"].to_numpy(), pd.factorize(products["value"])[0]
    placed = pd.DataFrame({"row": rows, PRODUCT: product}).merge(assemblies, on="row")
    scopes = {
        "product": (rows, product, np.zeros(len(rows))),
        "assembly": tuple(placed[column].to_numpy() for column in ("row", PRODUCT, "value")),
        "kind": (rows, product, parts.kinds[rows]),
        "noun": (rows, product, parts.nouns[rows]),
        # Where one product's "steel" is another's "metal", the parts that look like steel show it.
        "lookalike": (rows, product, chances.argmax(axis=1)[rows]),
    }
    logits = {}
    for scope, (members, owners, values) in scopes.items():
        groups, given = pd.factorize(values)[0] * len(rows) + owners, values != ""
        inside = membership(members[given], groups[given], len(parts))
        used, due = sum_of_others(inside, chosen), sum_of_others(inside, expected)
        logits[scope] = np.log((used + DOUBT) / (due + DOUBT))
    return logits
