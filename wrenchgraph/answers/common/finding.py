"""Finding what a user names."""

import difflib
import re

from cypher.keys import key_of
from cypher.schema import Node
from cypher.store import Reader
from wrenchgraph.errors import NotFoundError

HINTS = 3


def find(graph: Reader, node: Node, name: str) -> str:
    """The id as the graph spells it. For an unknown one, the error names the nearest."""
    key = key_of(name)
    if found := graph.ids(node, key):
        return found[key]
    ids, noun = graph.ids(node), node.label.lower()
    if not ids:
        raise NotFoundError(f"The graph holds no {noun} yet. Load records with `wrenchgraph ingest`.")
    close = difflib.get_close_matches(key, ids, 100) or sorted(known for known in ids if key in known)
    nearest = sorted(close, key=lambda known: _bare(known) != _bare(key))
    hint = f" Did you mean {', '.join(ids[near] for near in nearest[:HINTS])}?" if nearest else ""
    raise NotFoundError(f"There is no {noun} {name!r}.{hint}")


def _bare(key: str) -> str:
    """Without the punctuation and leading zeros that people leave out: `press-07` is `press7`."""
    return re.sub(r"\W|(?<!\d)0+", "", key)
