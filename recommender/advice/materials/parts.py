"""A parts list. A part is known by its row, so that every table here joins by position."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from recommender.advice.materials.words import noun_of, plain, words_of

PRODUCT, ASSEMBLY, PROCESS, KIND = "product", "assembly", "process", "kind"
WORD, NOUN = "#word", "#noun"
REQUIRED = "#required "


@dataclass(frozen=True)
class Parts:
    table: pd.DataFrame
    """Columns `part`, `name` and `requirements`, which holds tuples of `Requirement`."""
    facts: pd.DataFrame
    """Columns `row`, `kind` and `value`: the products, processes and attributes."""
    numbers: pd.DataFrame
    """A column for each property, in SI."""
    uses: pd.DataFrame
    """Columns `row` and `material`."""

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def traits(self) -> pd.DataFrame:
        """Columns `row`, `kind` and `trait`: each fact but the product, the name's words and its noun."""
        names, facts = self.table["name"], self.facts[self.facts["kind"] != PRODUCT]
        rows = [(row, WORD, word) for row, name in enumerate(names) for word in words_of(name)]
        rows += [(row, NOUN, noun) for row, noun in enumerate(self.nouns) if noun]
        rows += zip(
            facts["row"].tolist(), facts["kind"].tolist(), map(plain, facts["value"].tolist()), strict=True
        )
        traits = [(row, kind, f"{kind}={value}") for row, kind, value in dict.fromkeys(rows)]
        return pd.DataFrame(traits, columns=["row", "kind", "trait"]).astype({"row": int})

    @cached_property
    def nouns(self) -> np.ndarray:
        return np.array([noun_of(name) for name in self.table["name"].tolist()], object)

    @cached_property
    def kinds(self) -> np.ndarray:
        """[parts] The attribute `kind` where a part has one, else the noun of its name."""
        given = self.values_of(KIND).drop_duplicates("row")
        kinds = self.nouns.copy()
        kinds[given["row"]] = [plain(value) for value in given["value"].tolist()]
        return kinds

    @cached_property
    def measures(self) -> pd.DataFrame:
        """The numbers, and each limit that a part requires as a further number."""
        limits = [
            {f"{REQUIRED}{one.property} {one.operator[0]}": one.value for one in asked if one.is_numeric()}
            for asked in self.table["requirements"]
        ]
        return pd.concat([self.numbers, pd.DataFrame(limits, index=self.numbers.index, dtype=float)], axis=1)

    def values_of(self, kind: str) -> pd.DataFrame:
        return self.facts[self.facts["kind"] == kind]

    def take(self, rows: np.ndarray) -> "Parts":
        """The parts at these distinct rows, numbered afresh."""
        position = np.full(len(self), -1)
        position[rows] = np.arange(len(rows))

        def moved(table: pd.DataFrame) -> pd.DataFrame:
            return table.assign(row=position[table["row"]]).query("row >= 0").reset_index(drop=True)

        table, numbers = (frame.iloc[rows].reset_index(drop=True) for frame in (self.table, self.numbers))
        return Parts(table, moved(self.facts), numbers, moved(self.uses))

    def among_siblings(self, part: "Parts") -> "Parts":
        """One part as row 0, followed by the other parts of its products."""
        wanted, products = part.values_of(PRODUCT)["value"], self.values_of(PRODUCT)
        rows = np.unique(products["row"][products["value"].isin(wanted)])
        rows = rows[~self.table["part"].iloc[rows].isin(part.table["part"]).to_numpy()]
        if not len(rows):
            return part
        others = self.take(rows)
        return Parts(
            pd.concat([part.table, others.table], ignore_index=True),
            pd.concat([part.facts, others.facts.assign(row=others.facts["row"] + 1)], ignore_index=True),
            pd.concat([part.numbers, others.numbers], ignore_index=True),
            others.uses.assign(row=others.uses["row"] + 1),
        )
