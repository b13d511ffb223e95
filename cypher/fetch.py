"""Records read back by key, in the form in which `Writer.put` takes them."""

from collections.abc import Mapping, Sequence

import pandas as pd
import pyarrow as pa

from cypher.query import Query
from cypher.schema import Link, Node
from cypher.store import Reader


def fetch_nodes(graph: Reader, node: Node, keys: pd.Series, columns: Sequence[str]) -> pd.DataFrame:
    """Those of these nodes that exist."""
    values = ", ".join(f"n.`{name}` AS `{name}`" for name in columns)
    types = {name: node.properties[name] for name in columns}
    return _fetch(graph, node, keys, f"RETURN {values}", types)


def fetch_links(graph: Reader, link: Link, owners: pd.Series) -> pd.DataFrame:
    pattern = link.pattern("n", f"r:`{link.type}`", f"o:{link.other.label}")
    values = "".join(f", r.`{name}` AS `{name}`" for name in link.properties)
    rest = f"MATCH {pattern} WHERE o.wg_key IS NOT NULL RETURN n.wg_key AS owner, o.wg_key AS other{values}"
    return _fetch(graph, link.owner, owners, rest, link.columns)


def _fetch(graph: Reader, node: Node, keys: pd.Series, rest: str, types: Mapping[str, str]) -> pd.DataFrame:
    query = Query(f"UNWIND $keys AS key MATCH (n:{node.label} {{wg_key: key}}) {rest}", types)
    first = Query(f"MATCH (n:{node.label}) WHERE n.wg_key IS NOT NULL RETURN n.wg_key AS wg_key LIMIT 1")
    if len(keys) and len(graph.execute(first, {})):  # a first load need not send its keys
        return graph.execute(query, {"keys": keys.tolist()}).to_pandas()
    return pa.schema([(name, query.type_of(name)) for name in types]).empty_table().to_pandas()
