"""The exports of parts and materials, sorted so that both stores give the same tables."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property

import numpy as np
import pandas as pd

from cypher.store import Reader, frame_of
from jobs.days import today
from jobs.tasks.digests import Digest
from jobs.tasks.edition import edition
from jobs.tasks.materials.typical import typical_catalogue
from jobs.workspace import Workspace
from kg_ingest.parse.properties import display_unit, property_name
from recommender.materials.catalogue import Catalogue, Unit
from recommender.materials.knowledge.limits import Requirement
from recommender.materials.parts import PROCESS, PRODUCT, Parts
from recommender.materials.records import SURVEYS, Design

EXPORTS = ("parts", "part_histories", "materials", "design_triples", "design_values", "ratings", "bans")
REPLACEMENTS = "replacements"


@dataclass(frozen=True)
class MaterialRecords:
    tables: list[pd.DataFrame]
    as_of: datetime
    surveys: dict[str, pd.DataFrame] = field(default_factory=dict)
    is_past = False  # a parts list has no dates

    @cached_property
    def design(self) -> Design:
        parts, uses, materials, triples, values, ratings, bans = self.tables
        return Design(
            _parts(parts, uses, triples, values),
            _catalogue(materials, triples, values, ratings),
            typical_catalogue(),
            dict(bans.fillna("").to_numpy().tolist()),
            self.surveys,
        )

    def units_of(self, label: str) -> dict[str, str]:
        """The SI unit of each property that some `Part` or `Material` has."""
        values = self.tables[EXPORTS.index("design_values")]
        return _units(values[values["head_type"] == label])


def read_records(graph: Reader, as_of: datetime | None = None) -> MaterialRecords:
    tables = [graph.query(f"export/{name}") for name in EXPORTS]
    return MaterialRecords(
        [table.sort_values(list(table), ignore_index=True) for table in tables], as_of or today()
    )


def keep_digest(workspace: Workspace, graph: Reader, records: MaterialRecords, run: str) -> None:
    tables = dict(zip(EXPORTS, records.tables, strict=True))
    tables[REPLACEMENTS] = graph.query(f"materials/{REPLACEMENTS}")
    _digest(workspace, graph).write(tables | {name: records.design.survey(name) for name in SURVEYS})


def remembered_records(workspace: Workspace, graph: Reader) -> MaterialRecords:
    def read() -> MaterialRecords:
        digest = _digest(workspace, graph)
        kept = {
            name: frame_of(table) for name in (*EXPORTS, *SURVEYS) if (table := digest.read(name)) is not None
        }
        if kept.keys() >= {*EXPORTS}:
            return MaterialRecords([kept.pop(name) for name in EXPORTS], today(), kept)
        return read_records(graph)

    return workspace.remembered("design records", graph, read)


def remembered_replacements(workspace: Workspace, graph: Reader) -> pd.DataFrame:
    """One row for each material of each replaced part."""

    def read() -> pd.DataFrame:
        table = _digest(workspace, graph).read(REPLACEMENTS)
        replaced = graph.query(f"materials/{REPLACEMENTS}") if table is None else frame_of(table)
        replaced = replaced.dropna(subset="material")
        return replaced.assign(material=replaced["material"].str.split("; ")).explode("material")

    return workspace.remembered(REPLACEMENTS, graph, read)


def _digest(workspace: Workspace, graph: Reader) -> Digest:
    return Digest.of(workspace, graph, "materials", edition())


def _parts(parts: pd.DataFrame, uses: pd.DataFrame, triples: pd.DataFrame, values: pd.DataFrame) -> Parts:
    ids = pd.Index(parts["part"])
    decode = cache(lambda text: tuple(Requirement(**fields) for fields in json.loads(text)))
    requirements = pd.Series(
        [decode(text) for text in parts["requirements"].fillna("[]").tolist()], dtype=object
    )
    contains = triples[triples["head_type"] == "Product"]
    products = _by_row(ids, contains["tail"], kind=PRODUCT, value=contains["head"])
    low, high = _ranges(values, "Part", ids)
    return Parts(
        parts.assign(name=parts["name"].fillna(""), requirements=requirements),
        pd.concat([products, _facts(triples, "Part", ids)], ignore_index=True),
        (low.fillna(high) + high.fillna(low)) / 2,
        _by_row(ids, uses["part"], material=uses["material"]),
    )


def _catalogue(
    materials: pd.DataFrame, triples: pd.DataFrame, values: pd.DataFrame, ratings: pd.DataFrame
) -> Catalogue:
    table = (
        materials.assign(name=materials["name"].fillna(materials["material"]))
        .fillna("")
        .set_index("material")
    )
    low, high = _ranges(values, "Material", table.index)
    for stored in list(low):  # a price or a strength when hot may be stored under another spelling
        if (name := property_name(stored)) != stored:
            low[name], high[name] = (
                ends.get(name, ends[stored]).fillna(ends[stored]) for ends in (low, high)
            )
    known = low.notna() | high.notna()
    shown = {name: display_unit(name, unit) for name, unit in _units(values).items()}
    shown = {property_name(name): unit for name, unit in shown.items()} | shown
    return Catalogue(
        table,
        _facts(triples, "Material", table.index),
        low.fillna(-np.inf).where(known),
        high.fillna(np.inf).where(known),
        {name: Unit(unit.name, unit.scale, unit.offset) for name, unit in shown.items()},
        _by_row(table.index, ratings["material"], **ratings.drop(columns="material")),
    )


def _facts(triples: pd.DataFrame, label: str, ids: pd.Index) -> pd.DataFrame:
    own = triples[(triples["head_type"] == label) & (triples["tail_type"] != "Part")]
    kinds = own["relation"].mask(own["tail_type"] == "Process", PROCESS)
    return _by_row(ids, own["head"], kind=kinds, value=own["tail"])


def _ranges(values: pd.DataFrame, label: str, ids: pd.Index) -> tuple[pd.DataFrame, pd.DataFrame]:
    own = values[values["head_type"] == label]
    low, high = (
        own.pivot(index="head", columns="property", values=end).reindex(ids) for end in ("low", "high")
    )
    return low.reset_index(drop=True), high.reset_index(drop=True)


def _by_row(ids: pd.Index, owners: pd.Series, **columns: pd.Series | str) -> pd.DataFrame:
    """A load beside a look-up can add an owner between two queries; it is left for the next one."""
    table = pd.DataFrame({"row": pd.Series(ids.get_indexer(owners), owners.index), **columns})
    return table[table["row"] >= 0].reset_index(drop=True)


def _units(values: pd.DataFrame) -> dict[str, str]:
    distinct = values.drop_duplicates("property")
    return dict(zip(distinct["property"], distinct["unit"].fillna(""), strict=True))
