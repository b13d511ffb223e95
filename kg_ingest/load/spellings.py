"""One number in several spellings, as programs resave it: 1001, 001001, 1,001 and 1001.0."""

from collections.abc import Sequence

import pandas as pd

from cypher import schema
from cypher.fetch import fetch_keys_like, fetch_nodes
from cypher.records import Records, is_in
from cypher.schema import Node
from cypher.store import Reader
from kg_ingest.names import listed
from kg_ingest.tables.rows import Rows

FIELDS = {
    schema.MACHINE: ("machine", "parent"),
    schema.FAILURE: ("failure",),
    schema.PART: ("part",),
    schema.WORK_ORDER: ("work_order", "notification"),
}
_MARK = "[,. '\u2019]"
_THOUSANDS = f"[1-9][0-9]{{0,2}}({_MARK}[0-9]{{3}})+"
_RESAVED = f"0[0-9]+|[0-9]+[.,]0+|{_THOUSANDS}([.,]00?)?"


def respellings(graph: Reader, said: Sequence[tuple[Rows, Records]]) -> dict[str, pd.Series]:
    """For each field, the spelling that each other one stands for. Unless the user has said, it asks.

    Some plants do have a 1 and a 1.0, so two that their own table lists side by side are two.
    None has a 1001 and a 1,001.
    """
    found: dict[str, pd.Series] = {}
    for node, fields in FIELDS.items():
        named = [(rows, keys) for rows, records in said if len(keys := _numbers_in(records, node))]
        if not named:
            continue
        listed_keys = [records.keys for _, records in said if records.node == node]
        twins = _twins(graph, node, pd.concat([keys for _, keys in named]).drop_duplicates(), listed_keys)
        for rows, keys in named:
            if not is_in(keys, twins["key"]).any() or rows.options.ids == "different":
                continue
            if rows.options.ids is None:
                _ask(rows, node, twins)
            else:
                found |= dict.fromkeys(
                    fields, twins.groupby("number")["key"].transform("first").set_axis(twins["key"])
                )
    return found


def _numbers_in(records: Records, node: Node) -> pd.Series:
    columns = [
        table["other"].drop_duplicates() for link, table in records.links.items() if link.other == node
    ]
    keys = pd.concat([records.keys if records.node == node else records.keys[:0], *columns]).astype("str")
    return keys[keys.str.fullmatch(f"[0-9]+|{_RESAVED}")]


def _twins(graph: Reader, node: Node, keys: pd.Series, tables: list[pd.Series]) -> pd.DataFrame:
    """Each `key` of a `number` that would gain a spelling: the stored one first, else the plain one."""
    plain = _plain(keys[keys.str.fullmatch(_RESAVED)])
    stored = pd.concat([fetch_keys_like(graph, node, _RESAVED), _stored(graph, node, plain)])
    every = pd.DataFrame({"key": pd.concat([stored, keys]).drop_duplicates().array})
    every["number"] = _plain(every["key"])
    every = every[every["number"].duplicated(keep=False)]
    every["is_new"] = ~is_in(every["key"], _stored(graph, node, every["key"]))
    by_number = every["number"]
    wanted = every["is_new"].groupby(by_number).transform("any")
    may_differ = ~every["key"].str.match(_THOUSANDS)
    for table in tables:
        wanted &= ~(is_in(every["key"], table) & may_differ).groupby(by_number).transform("all")
    return (
        every[wanted]
        .assign(odd=every["key"] != by_number)
        .dropna()
        .sort_values(["number", "is_new", "odd", "key"])
    )


def _plain(keys: pd.Series) -> pd.Series:
    whole = keys.where(keys.str.fullmatch(_THOUSANDS), keys.str.replace("[.,]0+$", "", regex=True))
    return whole.str.replace(_MARK, "", regex=True).str.replace("^0+([0-9])", r"\1", regex=True)


def _stored(graph: Reader, node: Node, keys: pd.Series) -> pd.Series:
    return fetch_nodes(graph, node, keys.drop_duplicates(), ["wg_key"])["wg_key"]


def _ask(rows: Rows, node: Node, twins: pd.DataFrame) -> None:
    noun = FIELDS[node][0].replace("_", " ")
    spellings = twins.groupby("number")["key"].agg(" and ".join)
    problem = f"Are {spellings.iloc[0]} one {noun}? A program may have saved the ids as numbers."
    rows.inquiry.ask(
        problem,
        "ids",
        "same",
        "different",
        samples=[f"Also: {listed(spellings[1:], 3)}"][: len(spellings) - 1],
    )
