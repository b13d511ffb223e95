"""Which column of a sheet is which field of a table, by the user's word, its header and its cells."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kg_ingest.names import split_brackets, squashed
from kg_ingest.options import Pick
from kg_ingest.read.sheets import Sheet
from kg_ingest.recognise.contents import TELLING, Column
from kg_ingest.recognise.header_words import UNKNOWN, rank, unnumbered
from kg_ingest.recognise.knowledge import TABLES
from kg_ingest.recognise.picks import found

OWN_NAME, KNOWN_NAME = -2, -1  # ranks, ahead of those by meaning


@dataclass
class Layout:
    table: str
    sheet: Sheet
    columns: Mapping[str, Column]
    vendor: str | None = None
    picks: dict[str, Pick] = field(default_factory=dict)
    doubts: dict[str, list[str]] = field(default_factory=dict)
    """Fields that several columns could be. The first of them is picked until the user says."""
    barred: set[str] = field(default_factory=set)
    named: set[str] = field(default_factory=set)
    """The fields that the user has named."""

    supplied: set[str] = field(default_factory=set)
    """Fields that need no column."""

    @property
    def missing(self) -> list[str]:
        has = self.picks.keys() | self.supplied
        return [need for need in TABLES[self.table].required if not has & set(need.split("|"))]

    @property
    def free(self) -> list[Column]:
        # One that is only a part of a field, as the site is of a machine's id, may still be another.
        taken = {h for pick in self.picks.values() if pick.first for h in pick.first} | self.barred
        return [column for header, column in self.columns.items() if header not in taken]

    @property
    def plain_columns(self) -> list[Column]:
        """The free ones that hold names or text."""
        filled = (column for column in self.free if not (column.is_empty or column.is_flag))
        return [column for column in filled if not (column.is_dates or column.is_clock or column.is_amounts)]

    @property
    def is_telling(self) -> bool:
        """Whether there are rows enough to judge a column by how its values recur."""
        return len(self.sheet.cells) >= TELLING

    @property
    def is_log_of_stops(self) -> bool:
        """Kept by production: each stop has a length and a reason, and many are no matter for maintenance."""
        return self.picks.keys() & {"failure", "downtime_hours", "cost"} == {"downtime_hours"}

    def column(self, name: str) -> Column | None:
        return self.columns[self.picks[name].columns[0]] if name in self.picks else None

    def take_named(self, choices: Mapping[str, Pick | str]) -> None:
        fields = {squashed(name): name for name in TABLES[self.table].fields} | {"downtime": "downtime_hours"}
        for name, choice in choices.items():
            if pick := found(choice, self.sheet):
                self.picks[fields.get(squashed(name), name)] = pick
        self.named = set(self.picks)

    def take_earlier(self, picks: Mapping[str, Pick]) -> None:
        """What a larger file of this kind showed holds, so that a day's file is read as the year's was."""
        usual = {
            name: its
            for name, pick in picks.items()
            if name not in self.named and (its := found(pick, self.sheet))
        }
        taken = {header for pick in usual.values() for header in pick.columns}
        named = {header for name in self.named for header in self.picks[name].columns}
        own = {
            name: pick
            for name, pick in self.picks.items()
            if name in self.named or not taken & set(pick.columns)
        }
        self.picks = own | {name: pick for name, pick in usual.items() if not named & set(pick.first)}
        self.doubts = {name: headers for name, headers in self.doubts.items() if name not in usual}

    def take(self, name: str, *columns: Column | None) -> None:
        """The first of these that is filled, unless the field is settled."""
        if name not in self.picks and (headers := tuple(column.header for column in columns if column)):
            self.picks[name] = Pick(first=headers)

    def give_up(self, headers: list[str], to: str) -> None:
        """Take these columns from every other field that was only guessed."""
        kept = {to, *self.named}
        self.picks = {
            name: pick
            for name, pick in self.picks.items()
            if name in kept or not set(headers) & set(pick.columns)
        }

    def take_best(self, name: str, loosely: bool = False) -> None:
        if name in self.picks or not (ranked := self.candidates(name, loosely)):
            return
        best = [column for place, column in ranked if place == ranked[0][0]]
        self.take(name, best[0])
        if rivals := [column for column in best[1:] if not column.cells.equals(best[0].cells)]:
            self.doubts[name] = [column.header for column in (best[0], *rivals)]

    def candidates(self, name: str, loosely: bool = False) -> list[tuple[int, Column]]:
        """The free columns that fit, the best first. `loosely` lets a header have unknown words."""
        table = TABLES[self.table]
        wanted, ranked = table.fields[name], []
        names = set(map(squashed, wanted.names))
        for column in self.free:
            if bare(column.header) == squashed(name) and not wanted.helper:
                ranked.append((OWN_NAME, column))
            elif bare(column.header) in names:
                ranked.append((KNOWN_NAME, column))
            elif loosely or UNKNOWN not in column.meanings:
                place = rank(column.meanings, wanted, table.also)
                if place is not None and column.holds(wanted.holds):
                    ranked.append((place, column))
        if any(not column.is_empty for _, column in ranked):
            ranked = [(place, column) for place, column in ranked if not column.is_empty or place == OWN_NAME]
        return sorted(ranked, key=lambda entry: entry[0])

    def companion(self, name: str, *added: str) -> Column | None:
        """The column whose header is this field's with one of these meanings: `Asset name` to `Asset #`."""
        if not (column := self.column(name)):
            return None
        stem = column.meanings - {"id", "code", "tag", "date"}
        for other in self.free:
            has = other.meanings
            if has & set(added) and has - {*added, "code"} == stem and not other.is_empty:
                return other
        return None


def bare(header: str) -> str:
    """A header without its unit, and without its number where it is repeated."""
    return squashed(split_brackets(unnumbered(header))[0])
