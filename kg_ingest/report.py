"""What a load read and did, as plain data."""

from dataclasses import dataclass, field
from typing import Any

# The columns that a rejects file has beside the source's own. Loading that file ignores them.
REJECT_COLUMNS = ("rejected_line", "rejected_reason", "rejected_overflow")


@dataclass
class TableReport:
    source: str
    table: str
    vendor: str | None
    rows: int
    filtered: int  # rows that the mapping's keep and skip left out
    left_out: dict[str, int] = field(
        default_factory=dict
    )  # ordinary rows that are no record: why, and how many
    rejected: int = 0
    reasons: list[str] = field(default_factory=list)  # of the first few rejected rows
    rejects_file: str | None = None
    columns: dict[str, str] = field(default_factory=dict)  # field: the columns that it was read from
    attributes: dict[str, str] = field(default_factory=dict)  # kind: column
    values: dict[str, str] = field(default_factory=dict)  # property: its columns and unit
    ignored: list[str] = field(default_factory=list)
    types: list[dict[str, Any]] = field(default_factory=list)  # type, orders, counted_as, reason
    sample: list[dict[str, Any]] = field(default_factory=list)  # the first rows, as they were read
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Changes:
    added: int
    changed: int
    unchanged: int


@dataclass(frozen=True)
class LoadReport:
    load: str
    dry_run: bool
    tables: list[TableReport]
    changes: dict[str, Changes]  # for each kind of table

    @property
    def added(self) -> int:
        return sum(changes.added for changes in self.changes.values())

    @property
    def changed(self) -> int:
        return sum(changes.changed for changes in self.changes.values())

    @property
    def rejected(self) -> int:
        return sum(table.rejected for table in self.tables)
