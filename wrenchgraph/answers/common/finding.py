"""Finding what a user names."""

import difflib
import re

from cypher.fetch import fetch_nodes
from cypher.keys import key_of, keys_of
from cypher.schema import MACHINE, Node
from cypher.store import Reader
from kg_ingest.names import listed
from wrenchgraph.errors import NotFoundError

HINTS = 3


def find(graph: Reader, node: Node, name: str) -> str:
    """The id as the graph spells it. A machine goes by its name too. The error names the nearest ids."""
    key = key_of(name)
    if found := graph.ids(node, key):
        return found[key]
    if node == MACHINE and (named := _machines_named(graph, key)):
        if len(named) > 1:
            raise NotFoundError(f"Several machines are named {name!r}. Give one of {listed(named)}.")
        return named[0]
    ids, noun = graph.ids(node), node.label.lower()
    if not ids:
        raise NotFoundError(f"The graph holds no {noun} yet. Load records with `wrenchgraph ingest`.")
    close = difflib.get_close_matches(key, ids, 100) or sorted(known for known in ids if key in known)
    nearest = sorted(close, key=lambda known: _bare(known) != _bare(key))
    hint = f" Did you mean {', '.join(ids[near] for near in nearest[:HINTS])}?" if nearest else ""
    raise NotFoundError(f"There is no {noun} {name!r}.{hint}")


def _machines_named(graph: Reader, key: str) -> list[str]:
    machines = fetch_nodes(graph, MACHINE, None, ["wg_key", "id", "name"]).dropna(subset="name")
    return sorted(machines["id"][keys_of(machines["name"]) == key])


def _bare(key: str) -> str:
    """Without the punctuation and leading zeros that people leave out: `press-07` is `press7`."""
    return re.sub(r"\W|(?<!\d)0+", "", key)
