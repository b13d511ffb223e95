"""What both stores offer, and the logic that they share."""

import hashlib
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import pandas as pd
import pyarrow as pa

from cypher import schema
from cypher.errors import StoreError
from cypher.query import Query, named_query
from cypher.schema import Link, Node

DELETE_BATCH = 50_000
WRITER_WAIT_SECONDS = 600.0

# Adds $mark to the loads that hold `n`.
MARK_LOAD = (
    "n.wg_loads = CASE WHEN n.wg_loads CONTAINS $mark THEN n.wg_loads "
    "ELSE coalesce(n.wg_loads, '') + $mark END"
)


class Reader(ABC):
    def query(self, name: str, /, **parameters: Any) -> pd.DataFrame:
        """Run `queries/NAME.cypher`."""
        return frame_of(self.execute(named_query(name), parameters))

    def revision(self) -> str | None:
        """A token that changes with every write."""
        return _checked_stamp(self).get("revision")

    def identity(self) -> str | None:
        """A name that this graph keeps and no other has, from its first write on."""
        return _checked_stamp(self, restoring=True).get("id")

    def loaded_state(self) -> tuple[str | None, str]:
        """The `identity`, and a token that changes with the loads: training and scoring leave it as it is."""
        stamp = _checked_stamp(self)
        return stamp.get("id"), stamp.get("revision", "").partition(":")[0]

    def count(self, kind: Node | Link) -> int:
        """How many of them the product holds."""
        pattern = f"(n:{kind.label})" if isinstance(kind, Node) else _owned(kind)
        return self._count(f"MATCH {pattern} WHERE n.wg_key IS NOT NULL")

    def counts(self) -> dict[str, int]:
        """The `count` of each label of the records and each type of relationship."""
        counts = {node.label: self.count(node) for node in schema.RECORD_NODES}
        for link in schema.LINKS:
            counts[link.type] = counts.get(link.type, 0) + self.count(link)
        return counts

    def ids(self, node: Node, key: str | None = None) -> dict[str, str]:
        """The id that goes with each key of a label, or with the one key given."""
        condition, parameters = ("IS NOT NULL", {}) if key is None else ("= $key", {"key": key})
        text = f"MATCH (n:{node.label}) WHERE n.wg_key {condition} RETURN n.wg_key AS key, n.id AS id"
        table = self.execute(Query(text, for_each="n" if key is None else None), parameters)
        return dict(zip(*table.to_pydict().values(), strict=True))

    def _count(self, statement: str, **parameters: Any) -> int:
        query = Query(f"{statement} RETURN count(*) AS found", {"found": schema.INTEGER})
        return self.execute(query, parameters)["found"][0].as_py()

    @abstractmethod
    def execute(self, query: Query, parameters: Mapping[str, Any]) -> pa.Table: ...


class Writer(Reader):
    """Every write is idempotent, so an interrupted one is finished by doing it again."""

    def put(
        self,
        node: Node,
        rows: pd.DataFrame,
        links: Mapping[Link, pd.DataFrame] | None = None,
        load: str | None = None,
    ) -> None:
        """Create or overwrite records: the given columns, and all their links of the given kinds.

        `rows` has one row for each `wg_key`. A table of links has the keys `owner` (one of these
        records) and `other` (a node that exists already), and the link's properties.
        """
        tables = {link: _typed(table, link.columns, fill=True) for link, table in (links or {}).items()}
        if len(rows):
            self._merge(node, _typed(rows, node.properties), tables, _mark(load), overwrite=True)

    def mention(self, node: Node, rows: pd.DataFrame, load: str | None = None) -> None:
        """Create those of these nodes that are missing; the others keep their values."""
        if len(rows):
            self._merge(node, _typed(rows, node.properties), {}, _mark(load), overwrite=False)

    def replace_results(self, link: Link, results: pd.DataFrame, run: str) -> None:
        """Replace every list. A machine or part that `results` does not name is left with an empty one."""
        keys = list(self.ids(link.owner))
        lengths = results["owner"].value_counts().reindex(keys, fill_value=0).to_numpy()
        lists = pd.DataFrame({"wg_key": keys, "wg_run": run, "wg_listed": lengths})
        self.put(link.owner, lists, {link: results.assign(run=run)})

    def stamp(self, **facts: object) -> None:
        """Note facts about the graph as a whole."""
        self.put(schema.FORMAT, pd.DataFrame([{"wg_key": "format", **facts}]))

    def delete(self, node: Node, keys: Sequence[str]) -> None:
        """Delete these nodes, with their relationships."""
        statement = f"UNWIND $keys AS key MATCH (n:{node.label} {{wg_key: key}}) DETACH DELETE n"
        for start in range(0, len(keys), DELETE_BATCH):
            self._count(statement, keys=list(keys[start : start + DELETE_BATCH]))

    def unload(self, load: str) -> int:
        """Delete the load and the records that no other load holds. Returns how many nodes went."""
        mark = _mark(load)
        unheld = "(n.wg_loads = $mark OR n.wg_loads = '')"
        for link in schema.RECORD_LINKS:
            self._in_batches(f"MATCH {_owned(link)} WHERE {unheld} WITH r", "DELETE r", mark=mark)
        deleted = 0
        for node in schema.RECORD_NODES:
            # A node stays while a surviving record still points at it.
            needs = (link for link in schema.RECORD_LINKS if link.other == node)
            patterns = (link.pattern(f":{link.owner.label}", f":`{link.type}`", "n") for link in needs)
            unneeded = "".join(f" AND NOT EXISTS {{ MATCH {pattern} }}" for pattern in patterns)
            match = f"MATCH (n:{node.label}) WHERE"
            deleted += self._in_batches(f"{match} {unheld}{unneeded} WITH n", "DETACH DELETE n", mark=mark)
            release = "SET n.wg_loads = replace(n.wg_loads, $mark, '')"
            self._in_batches(f"{match} n.wg_loads CONTAINS $mark WITH n", release, mark=mark)
        self._count("MATCH (n:Load {wg_key: $load}) DETACH DELETE n", load=load)
        return deleted

    def _in_batches(self, match: str, change: str, **parameters: Any) -> int:
        total = 0
        while changed := self._count(f"{match} LIMIT {DELETE_BATCH} {change}", **parameters):
            total += changed
        return total

    @abstractmethod
    def _merge(
        self, node: Node, rows: pa.Table, links: Mapping[Link, pa.Table], mark: str | None, overwrite: bool
    ) -> None: ...


class Store(ABC):
    location: str
    """Where the graph is, in words fit to show."""

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        with self._reader() as graph:
            graph.revision()
            yield graph

    @contextmanager
    def writing(self, wait: float = WRITER_WAIT_SECONDS, restoring: bool = False) -> Iterator[Writer]:
        """Become the graph's only writer, waiting for another at most `wait` seconds.

        Only a writer that is `restoring` gets a graph whose restore was interrupted.
        """
        with self._writer(wait) as graph:
            identity = _checked_stamp(graph, restoring).get("id") or uuid.uuid4().hex
            _stamp(graph, identity)
            yield graph
            _stamp(graph, identity)

    def snapshot(self) -> AbstractContextManager[Reader]:
        """Like `reading`, but all queries see one state of the graph, with no write half done."""
        return self.reading()

    def is_mid_write(self) -> bool:
        """Whether a reader may be seeing part of a write whose writer is still alive."""
        return False

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _reader(self) -> AbstractContextManager[Reader]: ...

    @abstractmethod
    def _writer(self, wait: float) -> AbstractContextManager[Writer]: ...


def frame_of(table: pa.Table) -> pd.DataFrame:
    return (table if len(table) else table.schema.empty_table()).to_pandas()  # pandas trips over no chunks


def _checked_stamp(graph: Reader, restoring: bool = False) -> dict[str, Any]:
    stamp: dict[str, Any] = next(iter(graph.execute(named_query("format"), {}).to_pylist()), {})
    if stamp and stamp["version"] > schema.FORMAT_VERSION:
        raise StoreError(
            f"This graph has format {stamp['version']}, and this release reads up to "
            f"{schema.FORMAT_VERSION}. Upgrade wrenchgraph."
        )
    if stamp.get("restoring") and not restoring:
        raise StoreError(
            "A restore of this graph is under way or was interrupted. Wait for it, or run "
            "`wrenchgraph restore --replace` again."
        )
    return stamp


def _stamp(graph: Writer, identity: str) -> None:
    loads = sorted(map(str, graph.execute(named_query("loads"), {}).to_pylist()))
    loaded = hashlib.sha256("".join(loads).encode()).hexdigest()[:16]
    graph.stamp(id=identity, version=schema.FORMAT_VERSION, revision=f"{loaded}:{uuid.uuid4().hex}")


def _mark(load: str | None) -> str | None:
    return None if load is None else f"<{load}>"


def _owned(link: Link) -> str:
    return link.pattern(f"n:{link.owner.label}", f"r:`{link.type}`", f":{link.other.label}")


def _typed(rows: pd.DataFrame, types: Mapping[str, str], fill: bool = False) -> pa.Table:
    """The rows in the schema's types. With `fill`, in its order too, and with nulls for absent columns."""
    if fill:
        rows = rows.reindex(columns=list(types))
    columns = {}
    for name, column in rows.items():
        arrow_type = schema.ARROW_TYPES[types[name]]
        if column.isna().all():
            columns[name] = pa.nulls(len(column), arrow_type)
        else:
            columns[name] = pa.array(column, from_pandas=True).cast(arrow_type, safe=False)
    return pa.table(columns).combine_chunks()
