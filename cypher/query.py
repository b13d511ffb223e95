"""The `.cypher` files in `queries/`, which both stores run as they are.

A column is text unless a line such as `// types: date TIMESTAMP, cost DOUBLE` says otherwise,
so that an empty or all-null result has the same types as a full one.

A line such as `// for each: w` says that the query may be run for a few of the nodes `w` at a time, and the
answers joined. One that reads a whole label should say so, of the node that has the fewest rows of its own.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files

import pyarrow as pa

from cypher.schema import ARROW_TYPES, TEXT


@dataclass(frozen=True)
class Query:
    text: str
    types: Mapping[str, str] = field(default_factory=dict)
    for_each: str | None = None

    @cached_property
    def columns(self) -> list[str]:
        """The names in the last RETURN, where each column is a plain variable or ends in `AS name`."""
        _, returns, rest = self.text.rpartition("RETURN")
        outline, nested = rest.partition("\nORDER BY")[0], 1
        while nested:
            outline, nested = re.subn(r"\([^()]*\)", "", outline)
        return [column.split()[-1].strip("`") for column in outline.split(",")] if returns else []

    def type_of(self, column: str) -> pa.DataType:
        return ARROW_TYPES[self.types.get(column, TEXT)]


@cache
def named_query(name: str) -> Query:
    text = files("cypher").joinpath(f"queries/{name}.cypher").read_text(encoding="utf-8")
    declared = " ".join(re.findall(r"^// types: (.*)$", text, flags=re.MULTILINE))
    for_each = re.search(r"^// for each: (\w+)$", text, flags=re.MULTILINE)
    return Query(text, dict(re.findall(r"(\w+) ([A-Z0-9]+)", declared)), for_each[1] if for_each else None)
