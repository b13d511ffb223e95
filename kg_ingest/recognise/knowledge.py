"""What recognition knows, read from the TOML files beside this one."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Field:
    names: Sequence[str] = ()
    means: Sequence[str] = ()
    also: Sequence[str] = ()
    holds: str | None = None
    helper: bool = False


@dataclass(frozen=True)
class Table:
    fields: Mapping[str, Field]
    required: Sequence[str]  # `a|b` is either
    signs: Sequence[str] = ()
    file_words: Sequence[str] = ()
    also: Sequence[str] = ()
    keeps_others: bool = True  # its other columns become attributes and values


@dataclass(frozen=True)
class Vendor:
    marks: Sequence[str] = ()
    one_of: Sequence[str] = ()
    fields: Mapping[str, Sequence[str]] = field(default_factory=dict)
    sums: Sequence[str] = ()
    misleading: Sequence[str] = ()
    flags: Sequence[str] = ()
    cancelled: Mapping[str, Sequence[str]] = field(default_factory=dict)


TABLES = {
    name: Table(**table | {"fields": {key: Field(**one) for key, one in table["fields"].items()}})
    for name, table in read_toml("tables").items()
}
VENDORS = {name: Vendor(**vendor) for name, vendor in read_toml("vendors").items()}
