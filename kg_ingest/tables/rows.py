"""One table's rows while they are checked: each field in its type, and why a row is rejected."""

from collections.abc import Mapping, Sequence
from functools import reduce

import pandas as pd

from cypher.keys import keys_of
from cypher.records import is_in, looked_up
from kg_ingest.errors import NoRecordsError, UnsettledError
from kg_ingest.names import snake_case, squashed
from kg_ingest.options import Pick, ReadOptions
from kg_ingest.parse.dates import has_utc_stamps, read_dates, shown_order
from kg_ingest.parse.numbers import decimal_marks, read_numbers
from kg_ingest.read.limits import ID_LENGTH
from kg_ingest.read.sheets import Sheet, matches
from kg_ingest.recognise.columns import Layout
from kg_ingest.recognise.contents import BARE_CLOCK, NO, NO_DATE, NO_VALUE, YES
from kg_ingest.recognise.header_words import meanings
from kg_ingest.recognise.inquiry import Inquiry
from kg_ingest.recognise.knowledge import TABLES
from kg_ingest.report import REJECT_COLUMNS, TableReport

ROUNDED_ID = r"[0-9][.,][0-9]+E\+[0-9][0-9]"  # 1.23457E+11 stands for many ids
OPTIONAL_IDS = ("work_order", "notification", "failure", "part", "parent", "product")
TOTALS = ("total", "totals", "grand total", "sum", "summe", "gesamt", "total general", "total geral")
MOMENTS = ("start", "end")
UNDATED = "no date"
SHOWING_ROWS = 20_000

_MARKS: dict[str | None, str] = {"point": ".", "comma": ","}


class Rows:
    def __init__(self, layout: Layout, inquiry: Inquiry, respelt: Mapping[str, pd.Series]) -> None:
        """`respelt` has, for some fields, the id that each of some keys stands for."""
        sheet, options = layout.sheet, inquiry.options
        self.layout, self.inquiry, self.respelt = layout, inquiry, respelt
        self.sheet, self.options, self.picks, self.table = sheet, options, dict(layout.picks), layout.table
        self.cells = _wanted_cells(sheet, options)
        self.reasons = self.nothing()
        self.report = TableReport(
            sheet.name, layout.table, layout.vendor, len(sheet.cells), len(sheet.cells) - len(self.cells)
        )
        self.report.columns = {name: str(pick) for name, pick in self.picks.items()}
        self.report.notes += sheet.notes
        self.used = {column for pick in self.picks.values() for column in pick.columns}
        self.numeric: set[str] = set()  # the columns that numbers were read from
        self.unit_names: set[str] = set()  # those under which a unit was looked for
        self.shifted = sheet.places["overflow"][self.cells.index].notna()
        self.reject(self.shifted, "its cells are shifted, by a separator or a quotation mark in a text")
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

    def leave_out(self, rows: pd.Series, why: str) -> None:
        """Rows that are no mistake, and no record either. Call it before any field is read."""
        if (rows := rows & self.good).any():
            self.report.left_out[why] = int(rows.sum())
            self.cells, self.reasons, self.shifted = (
                self.cells[~rows],
                self.reasons[~rows],
                self.shifted[~rows],
            )

    def has(self, **fields: pd.Series) -> dict[str, pd.Series]:
        """Those of these that the file has a column for: the others are left as they are stored."""
        return {name: values for name, values in fields.items() if name in self.picks}

    def others(self) -> list[str]:
        """The names of the columns that are no field of the table, renamed or as they stand."""
        picked = {column for pick in self.picks.values() for column in pick.columns}
        headers = pd.Series([h for h in self.cells if h not in picked and snake_case(h)], dtype="str")
        kept = headers[~matches(headers, (*self.options.drop, *REJECT_COLUMNS))]
        kept = [header for header in kept if not _names_a_person(header)]
        renamed = [name for name in self.picks if name not in TABLES[self.table].fields]
        return [*renamed, *(header for header in kept if header not in self.picks)]

    def pick(self, name: str) -> Pick | None:
        is_other = name in self.cells and name not in TABLES[self.table].fields
        return self.picks.get(name) or (Pick(first=(name,)) if is_other else None)

    def text(self, name: str, required: bool = False, whole: bool = False) -> pd.Series:
        pick = self.pick(name)
        if pick is None:
            return self.nothing()
        self.used.update(pick.columns)
        columns = [f"{c}: " + self.cells[c] if pick.keep_name else self.cells[c] for c in pick.columns]
        if pick.join and (required or whole):  # half an id would be another record's
            text = reduce(lambda a, b: a + (" " if name in MOMENTS else pick.separator) + b, columns)
        elif pick.join:
            separator = " " if name == "date" else pick.separator
            text = reduce(lambda a, b: (a + separator + b).fillna(a).fillna(b), columns)
        else:
            text = reduce(pd.Series.fillna, columns)
        if name in self.respelt:
            text = looked_up(keys_of(text), self.respelt[name]).fillna(text)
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
        dates = self._read_dates(name, text)
        self.reject_unread(name, text, dates.isna(), "is not a date")
        self.reject(text.isna() & required, UNDATED)
        return dates

    def likely_dates(self, text: pd.Series) -> pd.Series:
        """Of a column that is no field, so nothing is asked or rejected."""
        order = self.options.date_order or self.inquiry.showed.get("date_order") or "day-first"
        return read_dates(text, pd.Series(False, text.index), order, zone=self.options.timezone)

    def times_of_day(self, text: pd.Series) -> pd.Series:
        day, text = "2000-01-01", text.str.replace(f"^{BARE_CLOCK}$", r"\1:\2", regex=True)
        return self.likely_dates(f"{day} " + text) - pd.Timestamp(day)

    def numbers(self, name: str) -> pd.Series:
        return self.summed(name, {column: self.column_numbers(column) for column in self.columns(name)})

    def columns(self, name: str) -> tuple[str, ...]:
        return pick.columns if (pick := self.pick(name)) else ()

    def column_numbers(self, column: str, text: pd.Series | None = None) -> pd.Series:
        """`text` is what is left of the cells without their units."""
        written = self.filled(self.cells[column])
        typed = self.sheet.typed[column][written.index]
        numbers = self.read_numbers(column, written if text is None else text, typed)
        self.reject_unread(column, written, numbers.isna(), "is not a number")
        return numbers

    def summed(self, name: str, columns: Mapping[str, pd.Series]) -> pd.Series:
        """Joined columns are added up. Of others, the first that is filled counts."""
        total = pd.Series(float("nan"), index=self.cells.index)
        for numbers in columns.values():
            total = total.add(numbers, fill_value=0) if self.picks[name].join else total.fillna(numbers)
        return total

    def flags(self, name: str) -> pd.Series:
        text = self.text(name)
        self.reject_unread(name, text, ~text.str.lower().isin(YES + NO), "is neither yes nor no")
        return text.str.lower().isin(YES)

    def read_numbers(self, name: str, text: pd.Series, typed: pd.Series) -> pd.Series:
        self.numeric.update(pick.columns if (pick := self.pick(name)) else [name])
        try:
            numbers = read_numbers(text.mask(typed), _MARKS.get(self.options.decimal))
        except UnsettledError as error:
            if (usual := self._usual_mark(text)) is None or _shows_both(text.mask(typed)):
                usual = _MARKS[self._ask(name, error)]
            numbers = read_numbers(text.mask(typed), usual)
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
        self.inquiry.ask(problem, "units", *choices, name=name)
        return choices[0]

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
        self.reject(
            keys.isin(list(columns)), "rows of " + ids + " differ in " + keys.map(columns).astype("str")
        )
        self.reject(shared & is_in(keys, keys[~self.good]), "another row of " + ids + " is rejected")
        merged = fields[shared & self.good].sort_values(list(fields)).groupby(keys).first()
        return pd.concat([fields[~shared & self.good].set_axis(keys[~shared & self.good]), merged])

    def _read_dates(self, name: str, text: pd.Series) -> pd.Series:
        typed, order, zone = self.typed(name), self.options.date_order, self.options.timezone
        if name == "date" and (shown := shown_order(text.head(SHOWING_ROWS))):
            self.inquiry.showed["date_order"] = shown
        if name == "date" and not zone and has_utc_stamps(text.head(SHOWING_ROWS)):
            self.report.notes.append(
                "Times in UTC are read in this computer's zone; --timezone names another."
            )
        usual = self.inquiry.showed.get("date_order") or self.inquiry.earlier.get("date_order")
        try:
            return read_dates(text, typed, order, usual, zone)
        except UnsettledError as error:
            said = self.inquiry.earlier.get("said", {}).get("date_order")
            return read_dates(text, typed, said or self._ask(name, error), zone=zone)

    def _usual_mark(self, text: pd.Series) -> str | None:
        """The file's other numbers tell, or earlier files'; else 1.234 is as it stands, bar semicolons."""
        earlier = _MARKS.get(self.inquiry.earlier.get("decimal"))
        if REJECT_COLUMNS[1] in self.cells:  # a rejects file has lost the rows that told, and the separator
            return earlier
        if len(marks := self.sheet.decimal_marks) == 1:
            return next(iter(marks))
        return earlier or (None if self.sheet.separator == ";" or text.str.contains(",").any() else ".")

    def _ask(self, name: str, error: UnsettledError) -> str:
        """One answer serves all the file's columns."""
        if not any(question.option == error.option for question in self.inquiry.questions):
            self.inquiry.ask(
                f"In column {self.pick(name) or name}: {error.problem}", error.option, *error.choices
            )
        return error.choices[0]


def _shows_both(text: pd.Series) -> bool:
    return len(decimal_marks(text)) > 1


def _names_a_person(header: str) -> bool:
    """`Created by` is a user's id, but `Made by` may be a maker."""
    has = meanings(header)
    return "person" in has and has <= {"person", "created", "reported", "other", "id", "name"}


def _wanted_cells(sheet: Sheet, options: ReadOptions) -> pd.DataFrame:
    cells = sheet.cells.copy(deep=False)
    shifted = sheet.places["overflow"].notna()  # no filter can judge these
    for filters, wanted in ((options.keep, True), (options.skip, False)):
        for name, patterns in filters.items():
            if column := sheet.find(name):
                cells = cells[(matches(cells[column], patterns) == wanted) | shifted[cells.index]]
    if cells.empty:
        raise NoRecordsError(f"{sheet.name}: the mapping's keep and skip leave no rows.")
    return cells.apply(lambda column: column.mask(matches(column, options.empty))) if options.empty else cells
