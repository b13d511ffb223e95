"""From what a designer typed to a question in SI. pint is loaded only where a unit has to be read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cypher.keys import key_of
from cypher.schema import MATERIAL
from cypher.store import Reader
from jobs.tasks.materials.records import MaterialRecords
from kg_ingest.names import listed, nearest, snake_case
from kg_ingest.parse.properties import property_name
from kg_ingest.parse.requirements import parse_requirements
from kg_ingest.parse.units import read_quantity
from recommender.materials.catalogue import FAMILY, Catalogue
from recommender.materials.knowledge.families import FAMILIES, family_named
from recommender.materials.knowledge.properties import Order
from recommender.materials.knowledge.screening import Requirement
from recommender.materials.parts import ASSEMBLY, KIND, PROCESS, PRODUCT, Parts
from recommender.materials.records import Design
from recommender.text.names import plain
from wrenchgraph.answers.common.finding import find
from wrenchgraph.errors import WrenchgraphError

Attributes = Mapping[str, str | float | Sequence[str]]


def described_part(
    records: MaterialRecords, part: str | None, name: str | None, attributes: Attributes
) -> Parts:
    """The part from the graph, or else a new one, with this name and these attributes laid over it."""
    parts = records.design.parts
    one = parts.take(np.flatnonzero(parts.table["part"] == part))
    if not len(one):
        blank = pd.DataFrame({"part": [""], "name": [""], "requirements": [()]})
        one = replace(one, table=blank, numbers=one.numbers.reindex([0]))
    numbers, facts, given = one.numbers.copy(), [], set()
    for kind, value in attributes.items():
        texts = [value] if isinstance(value, str) or not isinstance(value, Sequence) else value
        values = [piece.strip() for text in texts for piece in str(text).split(";") if piece.strip()]
        if property_name(kind) in numbers:
            numbers[property_name(kind)] = _number(records, property_name(kind), "; ".join(values))
        else:
            given.add(known := _kind(parts, kind))
            facts += [(0, known, text) for text in _spelled(parts, known, values)]
    new = pd.DataFrame(facts, columns=one.facts.columns).astype(one.facts.dtypes)
    table = one.table if name is None else one.table.assign(name=name)
    return Parts(table, pd.concat([one.facts[~one.facts["kind"].isin(given)], new]), numbers, one.uses)


def with_requirements(records: MaterialRecords, part: Parts, texts: Sequence[str]) -> Parts:
    if not texts:
        return part
    further = [Requirement(**fields) for fields in parse_requirements(texts, records.units_of("Material"))]
    for one in further:
        _check_name(records.design.catalogue, one)
    every = tuple(dict.fromkeys([*part.table["requirements"].iloc[0], *further]))
    return replace(part, table=part.table.assign(requirements=[every]))


def material_to_replace(graph: Reader, design: Design, text: str) -> int:
    """Its row, by id or else by a name or alias that only one material has."""
    catalogue = design.catalogue
    rows = [row for row, name in enumerate(catalogue.ids.tolist()) if key_of(name) == key_of(text)]
    rows = design.joining.grades_of(rows[0]) if rows and not design.joining.candidates[rows[0]] else rows
    rows = rows or design.joining.named(text) or [catalogue.ids.get_loc(find(graph, MATERIAL, text))]
    if len(rows) > 1:
        choices = listed(f"'{name}'" for name in catalogue.ids[rows])
        raise WrenchgraphError(f"{text!r} stands for several materials. Name one: {choices}.")
    if catalogue.typical.iloc[rows[0]].isna().all():
        raise WrenchgraphError(
            f"{catalogue.ids[rows[0]]} has no properties to compare by. Load a catalogue that has it."
        )
    return rows[0]


def order_by(design: Design, text: str) -> Order:
    names, known = [property_name(name) for name in text.split("/")], design.catalogue.low.columns
    if len(names) > 2 or not all(names):
        raise WrenchgraphError(
            f"Cannot order by {text!r}. Give a property, or two such as yield_strength/density."
        )
    for name in names:
        if name not in known:
            hint = nearest(name, known) if len(known) else "Load a catalogue first."
            raise WrenchgraphError(f"No material has a property {name} to order by. {hint}")
    return Order(*names)


def unfamiliar(design: Design, part: Parts) -> list[str]:
    """A note for each thing said of a part that no other part has, and so teaches nothing."""
    known, notes = design.similarity.traits, []
    products = set(design.parts.values_of(PRODUCT)["value"].unique())
    for kind, value in zip(part.facts["kind"], part.facts["value"], strict=True):
        if not (value in products if kind == PRODUCT else f"{kind}={plain(value)}" in known):
            notes.append(f"No part in the graph has the {kind} {value!r}.")
    named = part.traits["trait"][part.traits["kind"].str.startswith("#")]
    if len(named) and (known.get_indexer(named) < 0).all():
        notes.append(f"No part in the graph has a name like {part.table['name'].iloc[0]!r}.")
    return notes if len(design.parts) else []


def _check_name(catalogue: Catalogue, one: Requirement) -> None:
    """A misspelt process or family would fail every material or, after !=, pass them all."""
    if one.property == PROCESS:
        known, found = list(catalogue.processes), bool(catalogue.suited_to(one.value).any())
    elif one.property == FAMILY:
        known = sorted({*FAMILIES, *map(plain, catalogue.table[FAMILY])} - {""})
        found = bool(family_named(one.value)) or plain(one.value) in known
    else:
        return
    if known and not found:
        hint = nearest(plain(one.value), known)
        raise WrenchgraphError(f"In '{one.text}': no material has the {one.property} {one.value}. {hint}")


def _number(records: MaterialRecords, name: str, text: str) -> float:
    value, unit = read_quantity(text)
    if unit != records.units_of("Part")[name]:
        usual = records.design.catalogue.units[name].name
        wanted = f"needs a unit such as {usual}" if usual else "is a plain number"
        raise WrenchgraphError(f"In '{name}={text}': {name} {wanted}.")
    return value


def _kind(parts: Parts, kind: str) -> str:
    known = sorted({PRODUCT, ASSEMBLY, PROCESS, KIND, *parts.facts["kind"].unique()})
    if snake_case(kind) not in known:
        raise WrenchgraphError(
            f"No part has an attribute {kind!r}. {nearest(snake_case(kind), [*known, *parts.numbers])}"
        )
    return snake_case(kind)


def _spelled(parts: Parts, kind: str, values: list[str]) -> list[str]:
    """Each value as the graph spells it."""
    spellings = {key_of(value): value for value in parts.values_of(kind)["value"].unique().tolist()}
    return list(dict.fromkeys(spellings.get(key_of(value), value) for value in values))
