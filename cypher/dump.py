"""The whole graph as plain tables, one for each kind of node and link in the schema."""

from collections.abc import Iterator, Mapping

import pandas as pd
import pyarrow as pa

from cypher import schema
from cypher.fetch import fetch_links, fetch_nodes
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
        yield node, fetch_nodes(graph, node, None, list(node.properties))
        for link in _links_of(node):
            yield link, fetch_links(graph, link, None)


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
    """Nodes that stay are overwritten in place, so that others' relationships to them survive."""
    graph.stamp(restoring=True)
    for node in NODES:
        graph.delete(node, list(graph.ids(node).keys() - set(tables[node]["wg_key"].tolist())))
        graph.put(node, tables[node], new=not graph.count(node))
    for node in NODES:
        if links := {link: tables[link] for link in _links_of(node)}:
            graph.put(node, tables[node][["wg_key"]], links)
    graph.stamp(restoring=False)


def _links_of(node: Node) -> list[Link]:
    return [link for link in schema.LINKS if link.owner == node]
