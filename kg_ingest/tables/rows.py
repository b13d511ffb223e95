"""One table's rows while they are checked: each field in its type, and why a row is rejected."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

import pandas as pd

from cypher.keys import keys_of
from kg_ingest.errors import IngestError, UnsettledError
from kg_ingest.names import snake_case, split_brackets, squashed
from kg_ingest.options import Pick, ReadOptions
from kg_ingest.parse.dates import read_dates
from kg_ingest.parse.durations import HOURS_IN, split_durations
from kg_ingest.parse.numbers import read_numbers
from kg_ingest.read.limits import ID_LENGTH
from kg_ingest.read.sheets import Sheet, matches
from kg_ingest.recognise.headers import TABLES
from kg_ingest.recognise.layout import Layout
from kg_ingest.report import REJECT_COLUMNS, TableReport

# Where a number or a date belongs, these stand for none. As an id, each is an id.
NO_VALUE = ("-", "--", "\u2013", "\u2014", "?", "na", "n/a", "n.a.", "#n/a", "nan", "nat", "null", "none")
NO_DATE = "[0./: -]+"  # SAP's 00.00.0000
ROUNDED_ID = r"[0-9][.,][0-9]+E\+[0-9][0-9]"  # 1.23457E+11 stands for many ids
OPTIONAL_IDS = ("work_order", "failure", "part", "parent", "product")
TOTALS = ("total", "totals", "grand total", "sum")
YES = ("yes", "y", "true", "1", "x")
NO = ("no", "n", "false", "0")


class Rows:
    def __init__(self, sheet: Sheet, layout: Layout, options: ReadOptions) -> None:
        self.sheet, self.options, self.picks = sheet, options, layout.picks
        self.table = layout.table
        self.cells = _wanted_cells(sheet, options)
        self.reasons = self.nothing()
        self.report = TableReport(
            sheet.name, layout.table, layout.vendor, len(sheet.cells), len(sheet.cells) - len(self.cells)
        )
        self.report.columns = {name: str(pick) for name, pick in self.picks.items()}
        self.used = {column for pick in self.picks.values() for column in pick.columns}
        self.numeric: set[str] = set()  # the columns that numbers were read from
        self.unit_names: set[str] = set()  # those under which a unit was looked for
        self.shifted = sheet.places["overflow"][self.cells.index].notna()
        self.reject(self.shifted, "more cells than the header has: a separator in a text needs quotes")
        if (overflow := REJECT_COLUMNS[2]) in self.cells:
            self.reject(self.cells[overflow].notna(), f"still shifted: mend it, and empty its {overflow}")
        last = self.cells.iloc[-1].dropna().str.lower().str.rstrip(":")
        if len(last) and last.iloc[0] in TOTALS:
            self.reject(pd.Series(True, index=self.cells.index[-1:]), "a row of totals")

    @property
    def good(self) -> pd.Series:
        return self.reasons.isna()

    def nothing(self) -> pd.Series:
        return pd.Series(None, index=self.cells.index, dtype="str")

    def reject(self, rows: pd.Series, reason: str | pd.Series) -> None:
        """A row keeps the first reason that it is given."""
        if rows.any():
            self.reasons = self.reasons.mask(
                rows.reindex(self.cells.index, fill_value=False) & self.good, reason
            )

    def others(self) -> list[str]:
        """The names of the columns that are no field of the table, renamed or as they stand."""
        picked = {column for pick in self.picks.values() for column in pick.columns}
        headers = pd.Series([h for h in self.cells if h not in picked and snake_case(h)], dtype="str")
        kept = headers[~matches(headers, (*self.options.drop, *REJECT_COLUMNS))]
        renamed = [name for name in self.picks if name not in TABLES[self.table].fields]
        return [*renamed, *(header for header in kept if header not in self.picks)]

    def pick(self, name: str) -> Pick | None:
        is_other = name in self.cells and name not in TABLES[self.table].fields
        return self.picks.get(name) or (Pick(first=(name,)) if is_other else None)

    def text(self, name: str, required: bool = False) -> pd.Series:
        pick = self.pick(name)
        if pick is None:
            return self.nothing()
        self.used.update(pick.columns)
        columns = [f"{c}: " + self.cells[c] if pick.keep_name else self.cells[c] for c in pick.columns]
        if pick.join and required:  # half an id would be another record's
            text = reduce(lambda a, b: a + pick.separator + b, columns)
        elif pick.join:
            separator = " " if name == "date" else pick.separator
            text = reduce(lambda a, b: (a + separator + b).fillna(a).fillna(b), columns)
        else:
            text = reduce(pd.Series.fillna, columns)
        if required:
            self.reject(text.isna(), f"no {name}")
            self.reject(text.str.len() > ID_LENGTH, f"its {name} is longer than {ID_LENGTH:,} characters")
        if required or name in OPTIONAL_IDS:
            self.reject_unread(name, text, text.str.fullmatch(ROUNDED_ID), "was rounded by a spreadsheet")
        return text

    def typed(self, name: str) -> pd.Series:
        """Where the value was a number or a date in its source, and so needs no reading."""
        typed = pd.Series(False, index=self.cells.index)
        for column in reversed(pick.first if (pick := self.pick(name)) else ()):
            typed = typed.mask(self.cells[column].notna(), self.sheet.typed[column])
        return typed

    def dates(self, name: str, required: bool = False) -> pd.Series:
        for column in pick.first if (pick := self.pick(name)) else ():
            cells = self.filled(self.cells[column])
            self.cells[column] = cells.mask(cells.str.fullmatch(NO_DATE))
        text = self.filled(self.text(name))
        with self._asking(name):
            dates = read_dates(text, self.typed(name), self.options.date_order)
        self.reject_unread(name, text, dates.isna(), "is not a date")
        self.reject(text.isna() & required, f"no {name}")
        return dates

    def numbers(self, name: str, hours: bool = False) -> pd.Series:
        """Joined columns are added up."""
        total = pd.Series(float("nan"), index=self.cells.index)
        pick = self.pick(name)
        for column in pick.columns if pick else ():
            written = self.filled(self.cells[column])
            text, scale = split_durations(written) if hours else (written, None)
            numbers = self.read_numbers(column, text, self.sheet.typed[column][text.index])
            self.reject_unread(column, written, numbers.isna(), "is not a number")
            if scale is not None:
                numbers = (numbers * scale.fillna(self._hours_in(name, column))).round(9)
            total = total.add(numbers, fill_value=0) if pick and pick.join else total.fillna(numbers)
        return total

    def flags(self, name: str) -> pd.Series:
        text = self.text(name)
        self.reject_unread(name, text, ~text.str.lower().isin(YES + NO), "is neither yes nor no")
        return text.str.lower().isin(YES)

    def read_numbers(self, name: str, text: pd.Series, typed: pd.Series) -> pd.Series:
        self.numeric.update(pick.columns if (pick := self.pick(name)) else [name])
        decimal = {"point": ".", "comma": ",", None: None}[self.options.decimal]
        with self._asking(name):
            try:
                numbers = read_numbers(text.mask(typed), decimal)
            except UnsettledError:
                numbers = read_numbers(text.mask(typed), usual=self._usual_mark(text))
        return numbers.fillna(read_numbers(text.where(typed), ".")) if typed.any() else numbers

    def filled(self, text: pd.Series) -> pd.Series:
        return text.mask(text.str.lower().isin(NO_VALUE) | self.shifted)

    def reject_unread(self, name: str, text: pd.Series, unread: pd.Series, problem: str) -> None:
        if (unread := unread & text.notna()).any():
            self.reject(unread, f"{name} '" + text[unread].str.slice(0, 60) + f"' {problem}")

    def given_unit(self, *names: str) -> str | None:
        self.unit_names.update(map(squashed, names))
        units = {squashed(name): unit for name, unit in self.options.units.items()}
        return next((units[squashed(name)] for name in names if squashed(name) in units), None)

    def ask_unit(self, name: str, problem: str, choices: Sequence[str]) -> str:
        """The unit to go on reading with. `name` is its key for `--unit`; the likeliest choice is first."""
        flags = " or ".join(f'--unit "{name}={choice}"' for choice in choices)
        raise IngestError(f"{self.sheet.name}: {problem} Say so like {flags}.")

    def settle(self, keys: pd.Series, ids: pd.Series, fields: pd.DataFrame) -> pd.DataFrame:
        """One row of single-valued fields for each key. A record is loaded whole or not at all.

        A field in several columns has a line break in their names: `density\\nlow`, `density\\nhigh`.
        """
        self.reject(ids.str.len() > ID_LENGTH, f"its id is longer than {ID_LENGTH:,} characters")
        shared = keys.duplicated(keep=False) & keys.notna()
        if not shared.any():
            return fields[self.good].set_axis(keys[self.good])
        alike = fields[shared & self.good].apply(lambda c: keys_of(c) if c.dtype == "str" else c)
        differs = alike.groupby(keys).nunique() > 1
        differs = differs[differs.any(axis=1)].rename(columns=lambda name: name.partition("\n")[0])
        columns = {key: ", ".join(row.index[row].unique()) for key, row in differs.iterrows()}
        self.reject(keys.isin(columns), "rows of " + ids + " differ in " + keys.map(columns).astype("str"))
        self.reject(shared & keys.isin(keys[~self.good]), "another row of " + ids + " is rejected")
        merged = fields[shared & self.good].sort_values(list(fields)).groupby(keys).first()
        return pd.concat([fields[~shared & self.good].set_axis(keys[~shared & self.good]), merged])

    def _usual_mark(self, text: pd.Series) -> str | None:
        """The file's other numbers tell; else 1.234 is as it stands, except in a file with semicolons."""
        if REJECT_COLUMNS[1] in self.cells:  # a rejects file has lost the rows that told, and the separator
            return None
        if len(marks := self.sheet.decimal_marks) == 1:
            return next(iter(marks))
        return None if self.sheet.separator == ";" or text.str.contains(",").any() else "."

    def _hours_in(self, name: str, column: str) -> float:
        last_word = snake_case(column).rpartition("_")[2]
        unit = self.given_unit(column, name) or split_brackets(column)[1].lower()
        if self.given_unit(column, name) and unit.lower() not in HOURS_IN:
            raise IngestError(f"{self.sheet.name}: {column} is a time, in s, min, h or d, not in {unit}.")
        return HOURS_IN.get(unit.lower() or last_word, 1.0)

    @contextmanager
    def _asking(self, name: str) -> Iterator[None]:
        try:
            yield
        except UnsettledError as error:
            raise IngestError(f"{self.sheet.name}, column {self.pick(name) or name}: {error}") from None


def _wanted_cells(sheet: Sheet, options: ReadOptions) -> pd.DataFrame:
    cells = sheet.cells.copy(deep=False)
    shifted = sheet.places["overflow"].notna()  # no filter can judge these
    for filters, wanted in ((options.keep, True), (options.skip, False)):
        for name, patterns in filters.items():
            if column := sheet.find(name):
                cells = cells[(matches(cells[column], patterns) == wanted) | shifted[cells.index]]
    if cells.empty:
        raise IngestError(f"{sheet.name}: the mapping's keep and skip leave no rows.")
    return cells.apply(lambda column: column.mask(matches(column, options.empty))) if options.empty else cells
