"""The whole graph as plain tables, one for each kind of node and link in the schema."""

from collections.abc import Iterator, Mapping

import pandas as pd
import pyarrow as pa

from cypher import schema
from cypher.fetch import fetch_links, fetch_nodes
from cypher.records import is_in, stacked, typed
from cypher.schema import Link, Node
from cypher.store import Reader, Writer

NODES = tuple(node for node in schema.NODES if node != schema.FORMAT)  # the stamp stays with its graph
KINDS: tuple[Node | Link, ...] = (*NODES, *schema.LINKS)


def name_of(kind: Node | Link) -> str:
    if isinstance(kind, Node):
        return f"nodes/{kind.label}"
    return f"links/{kind.name}"


def layout_of(kind: Node | Link) -> pa.Schema:
    columns = kind.properties if isinstance(kind, Node) else kind.columns
    return pa.schema([(name, schema.ARROW_TYPES[type_name]) for name, type_name in columns.items()])


def is_empty(graph: Reader) -> bool:
    return not any(map(graph.count, NODES))


def has_records(graph: Reader) -> bool:
    return any(map(graph.count, schema.RECORD_NODES))


def read_all(graph: Reader) -> Iterator[tuple[Node | Link, pd.DataFrame]]:
    for node in NODES:
        yield node, _read(graph, node)
        for link in _links_of(node):
            yield link, _read(graph, link)


def flaw_in(tables: Mapping[Node | Link, pd.DataFrame]) -> str | None:
    """What would stop `replace_all` halfway."""
    for node in NODES:
        if tables[node]["wg_key"].hasnans or not tables[node]["wg_key"].is_unique:
            return f"{name_of(node)} has a key that is missing or repeated"
    for link in schema.LINKS:
        for end, node in (("owner", link.owner), ("other", link.other)):
            if (pd.Index(tables[node]["wg_key"]).get_indexer(tables[link][end]) < 0).any():
                return f"{name_of(link)} names a {node.label} that is not there"
    return None


def replace_all(graph: Writer, tables: Mapping[Node | Link, pd.DataFrame]) -> None:
    """Only what differs is written, and in place, so that others' relationships to our nodes survive."""
    graph.stamp(restoring=True)
    for node in NODES:
        graph.delete(node, list(graph.ids(node).keys() - set(tables[node]["wg_key"].tolist())))
        keys = _differing(graph, node, tables[node])
        graph.put(node, tables[node][is_in(tables[node]["wg_key"], keys)], new=not graph.count(node))
    for node in NODES:
        differing = {link: _differing(graph, link, tables[link]) for link in _links_of(node)}
        if differing := {link: owners for link, owners in differing.items() if len(owners)}:
            owners = pd.concat(differing.values()).drop_duplicates()
            links = {link: tables[link][is_in(tables[link]["owner"], owners)] for link in differing}
            graph.put(node, owners.to_frame("wg_key"), links)
    graph.stamp(restoring=False)


def _read(graph: Reader, kind: Node | Link) -> pd.DataFrame:
    if isinstance(kind, Node):
        return fetch_nodes(graph, kind, None, list(kind.properties))
    return fetch_links(graph, kind, None)


def _differing(graph: Reader, kind: Node | Link, wanted: pd.DataFrame) -> pd.Series:
    """The keys of the nodes, or of the links' owners, whose stored rows are not those wanted."""
    key, types = ("wg_key", kind.properties) if isinstance(kind, Node) else ("owner", kind.columns)
    try:
        stored = typed(_read(graph, kind), types)
    except pa.ArrowException:  # someone's own Cypher has set a value of another type
        return pd.Series(
            list(graph.ids(kind if isinstance(kind, Node) else kind.owner).keys() | {*wanted[key]})
        )
    if stored.empty:
        return wanted[key].drop_duplicates()
    both = stacked(typed(wanted, types).assign(surplus=1), stored.assign(surplus=-1))
    surplus = both.groupby(list(types), dropna=False, sort=False)["surplus"].transform("sum")
    return both[key][surplus != 0].drop_duplicates()


def _links_of(node: Node) -> list[Link]:
    return [link for link in schema.LINKS if link.owner == node]
