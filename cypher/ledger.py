"""What each load said, kept in the graph so that the loads can be merged again without one of them.

Its tables are cut into pages that are named by their content. The cuts go by the records' keys, so a
plant that loads its whole history each night stores only the pages that changed.
"""

import base64
import hashlib
import itertools
import json
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from cypher import schema
from cypher.errors import StoreError
from cypher.fetch import fetch_nodes
from cypher.records import Records, looked_up
from cypher.store import Reader, Writer, frame_of

PAGE_BYTES = 2**21  # before it is packed, and on average
PAGES_AT_ONCE = 64

_NODES = {node.label: node for node in schema.RECORD_NODES}
_LINKS = {link.name: link for link in schema.RECORD_LINKS}


@dataclass
class Entry:
    """One load's records."""

    outline: list[dict[str, Any]] = field(default_factory=list)
    pages: dict[str, pa.Table] = field(default_factory=dict)

    @classmethod
    def of(cls, said: Sequence[Records]) -> Self:
        entry = cls()
        for records in said:
            page_of = _page_numbers(records)
            links = {
                link.name: entry._cut(table, looked_up(table["owner"], page_of))
                for link, table in records.links.items()
            }
            rows = entry._cut(records.rows, page_of)
            entry.outline.append(
                {"node": records.node.label, "stated": records.stated, "rows": rows, "links": links}
            )
        return entry

    @property
    def text(self) -> str:
        return json.dumps(self.outline)

    @property
    def id(self) -> str:
        """The same records are the same load, however they were saved."""
        return hashlib.sha256(self.text.encode()).hexdigest()[:10]

    def packed(self, keys: Sequence[str]) -> pd.DataFrame:
        return pd.DataFrame({"wg_key": keys, "content": _each(_packed, [self.pages[key] for key in keys])})

    def write(self, graph: Writer) -> None:
        missing = sorted(self.pages.keys() - graph.ids(schema.PAGE).keys())
        for start in range(0, len(missing), PAGES_AT_ONCE):
            graph.put(schema.PAGE, self.packed(missing[start : start + PAGES_AT_ONCE]))

    def _cut(self, frame: pd.DataFrame, page_of: pd.Series) -> list[str]:
        order = np.argsort(page_of.to_numpy(), kind="stable")
        table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata().take(order)
        ends = [0, *(np.flatnonzero(np.diff(page_of.to_numpy()[order])) + 1), len(table)]
        pages = [table.slice(start, end - start) for start, end in itertools.pairwise(ends)]
        keys = _each(_digest, pages)
        self.pages.update(zip(keys, pages, strict=True))
        return keys


def loads(graph: Reader) -> pd.DataFrame:
    """Without their entries, the latest last."""
    columns = [name for name in schema.LOAD.properties if name != "wg_entry"]
    return fetch_nodes(graph, schema.LOAD, None, columns).sort_values("wg_last_turn", ignore_index=True)


def history(graph: Reader, without: str) -> Iterator[list[Records]]:
    """What the other loads said, in the order in which they said it."""
    turns = ["wg_first_turn", "wg_last_turn"]
    others = fetch_nodes(graph, schema.LOAD, None, ["wg_key", "wg_entry", *turns])
    others = others[others["wg_key"] != without].melt("wg_entry", turns, value_name="turn")
    for text in others.drop_duplicates("turn").sort_values("turn")["wg_entry"]:
        yield [
            Records(
                _NODES[part["node"]],
                _read(graph, part["rows"]),
                {_LINKS[name]: _read(graph, keys) for name, keys in part["links"].items()},
                part["stated"],
            )
            for part in json.loads(text)
        ]


def strike(graph: Writer, load: str) -> None:
    """Delete a load, and the pages that no other has."""
    graph.delete(schema.LOAD, [load])
    entries = fetch_nodes(graph, schema.LOAD, None, ["wg_key", "wg_entry"])["wg_entry"]
    tables = (keys for text in entries for part in json.loads(text) for keys in _tables(part))
    graph.delete(schema.PAGE, list(graph.ids(schema.PAGE).keys() - {key for keys in tables for key in keys}))


def _tables(part: dict[str, Any]) -> list[list[str]]:
    return [part["rows"], *part["links"].values()]


def _page_numbers(records: Records) -> pd.Series:
    row_bytes = records.rows.memory_usage(index=False).sum() / max(len(records.rows), 1)
    rows = 2 ** max(0, round(math.log2(PAGE_BYTES / max(row_bytes, 1))))
    cuts = pd.util.hash_array(records.keys.to_numpy(object), categorize=False) % rows == 0
    return pd.Series(cuts.cumsum(), index=records.keys)


def _each(work: Callable[[pa.Table], str], pages: list[pa.Table]) -> list[str]:
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        return list(threads.map(work, pages))


def _digest(page: pa.Table) -> str:
    text = pa.BufferOutputStream()
    pyarrow.csv.write_csv(page, text)
    return hashlib.sha256(text.getvalue()).hexdigest()[:20]


def _packed(page: pa.Table) -> str:
    content = pa.BufferOutputStream()
    pq.write_table(page, content, compression="zstd", write_statistics=False, use_dictionary=False)
    return base64.b64encode(content.getvalue()).decode()


def _read(graph: Reader, keys: list[str]) -> pd.DataFrame:
    pages = dict(fetch_nodes(graph, schema.PAGE, pd.Series(keys), ["wg_key", "content"]).to_numpy())
    if not pages.keys() >= set(keys):
        raise StoreError("The graph has lost a part of what an earlier load said. Restore a backup.")
    tables = [pq.read_table(pa.BufferReader(base64.b64decode(pages[key]))) for key in keys]
    return frame_of(pa.concat_tables(tables, promote_options="permissive"))
