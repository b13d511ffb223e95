"""Parts lists and material catalogues."""

import json
from collections.abc import Mapping

import pandas as pd

from cypher import schema
from cypher.keys import keys_of
from cypher.schema import Node
from kg_ingest.errors import IngestError
from kg_ingest.parse.requirements import parse_requirements
from kg_ingest.tables.common import keep_sample, link_attributes, listed_values
from kg_ingest.tables.records import Records
from kg_ingest.tables.rows import Rows
from kg_ingest.tables.values import read_other_columns


def read_parts(rows: Rows, known_units: Mapping[str, str]) -> Records:
    ids, products = rows.text("part", required=True), listed_values(rows.text("product"))
    materials, requires = listed_values(rows.text("material")), rows.text("requires")
    parsed = _requirements(rows, requires, known_units)
    fields = {"name": rows.text("name"), "material": _joined(materials, ids.index), "requires": requires}
    records, keys = _described(rows, schema.PART, ids, fields, {"assembly": rows.text("assembly")})
    records.rows["wg_requirements"] = records.rows["requires"].map(parsed).astype("str")
    records.link(schema.CONTAINS, keys, products)
    records.link(schema.MADE_OF, keys, materials)
    records.link(schema.MADE_BY, keys, listed_values(rows.text("process")))
    return records


def read_materials(rows: Rows, source: str) -> Records:
    name, condition = rows.text("material", required=True), rows.text("condition")
    ids = (name + ", " + condition).fillna(name)
    aliases = _joined(listed_values(rows.text("aliases")), ids.index)
    fields = {"name": name, "condition": condition, "family": rows.text("family"), "aliases": aliases}
    records, keys = _described(rows, schema.MATERIAL, ids, fields, {})
    records.rows["source"] = source
    records.link(schema.SUITS, keys, listed_values(rows.text("process")))
    return records


def _described(
    rows: Rows, node: Node, ids: pd.Series, fields: dict[str, pd.Series], attributes: dict[str, pd.Series]
) -> tuple[Records, pd.Series]:
    keys = keys_of(ids)
    values, texts = read_other_columns(rows)
    ends = {f"{name}\n{end}": table[end] for name, table in values.items() for end in ("low", "high")}
    records = Records.of(node, rows.settle(keys, ids, pd.DataFrame(fields | ends)), keys, ids)
    link_attributes(
        rows, records, keys, {n: listed_values(cells) for n, cells in (attributes | texts).items()}
    )

    link = schema.HAS_VALUE[node]
    records.link(link, keys, rows.nothing(), low=0.0, high=0.0, unit=rows.nothing())
    shown = {}
    for name, table in values.items():
        # Where rows of one record each give one end, the record has both.
        low, high = (table[end].groupby(keys).transform("first") for end in ("low", "high"))
        names = pd.Series(name, table.index).where(table["unit"].notna())
        records.link(link, keys, names, low=low, high=high, unit=table["unit"])
        shown[name] = table[rows.good].head().apply(_shown, axis=1, result_type="reduce")
    keep_sample(rows, pd.DataFrame({"id": ids, **fields, **shown}))
    return records, keys


def _shown(value: pd.Series) -> str | None:
    if pd.isna(value["unit"]):
        return None
    ends = dict.fromkeys("..." if pd.isna(end) else f"{end:g}" for end in value[["low", "high"]])
    return f"{' to '.join(ends)} {value['unit']}".strip()


def _joined(values: pd.Series, index: pd.Index) -> pd.Series:
    if not values.index.is_unique:
        values = values.sort_values().groupby(level=0).agg("; ".join)
    return values.reindex(index)


def _requirements(rows: Rows, requires: pd.Series, known_units: Mapping[str, str]) -> dict[str, str]:
    """Each text's requirements as JSON."""
    parsed, problems = {}, {}
    for text in requires.dropna().unique().tolist():
        try:
            parsed[text] = json.dumps(parse_requirements([text], known_units))
        except IngestError as error:
            problems[text] = str(error)
    rows.reject(requires.isin(problems), requires.map(problems).astype("str"))
    return parsed
