"""From files, folders and DataFrames to sheets, each with its table and how it is to be read."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from cypher.keys import keys_of
from cypher.records import is_in
from kg_ingest.errors import IngestError, NoRecordsError, UnsettledError
from kg_ingest.names import nearest
from kg_ingest.options import ReadOptions
from kg_ingest.questions import Question
from kg_ingest.read.files import SUFFIXES
from kg_ingest.read.sheets import Sheet, read_sheets
from kg_ingest.recognise.bands import unbanded
from kg_ingest.recognise.inquiry import Inquiry, Settled, kind_of
from kg_ingest.recognise.knowledge import TABLES
from kg_ingest.recognise.layout import (
    KnownOrders,
    Layout,
    adds_to_orders,
    ask_about,
    find_layout,
    header_recogniser,
    named_table,
)
from kg_ingest.recognise.picks import check_columns_exist, without_ignored
from kg_ingest.recognise.side_by_side import unfolded

Source: TypeAlias = Path | str | pd.DataFrame


@dataclass(eq=False)
class Found:
    layout: Layout
    inquiry: Inquiry
    is_named: bool
    """Whether its sheet is named after its table."""


@dataclass
class Opener:
    options: ReadOptions
    settled: Mapping[str, Settled]
    """For each kind of file that was loaded before."""
    answers: Mapping[str, Mapping[str, Any]]
    """The options that the user has just given for some kinds."""
    stored_orders: KnownOrders
    questions: list[Question] = field(default_factory=list)
    """Those that came up before a file's kind was known."""

    def open(self, sources: Sequence[Source]) -> list[Found]:
        files, empty = [], []
        for file, table in _files(sources, self.options.table):
            try:
                files.append((self._sheets(file), table))
            except NoRecordsError as error:
                empty.append(error)
        if not files:
            raise empty[0] if empty else IngestError("There is nothing to load: name a file or a folder.")
        check_columns_exist(self.options, [sheet for (sheets, _), _ in files for sheet in sheets])
        looked_at = [self._look_at(sheets, table, answers) for (sheets, answers), table in files]
        layouts = [one.layout for found in looked_at for one in found]
        known = self._known_orders(layouts)
        for layout in layouts:
            adds_to_orders(layout, known)
        tables = [
            one
            for found, ((sheets, _), _) in zip(looked_at, files, strict=True)
            for one in _chosen(found, sheets)
        ]
        for one in tables:
            ask_about(one.layout, one.inquiry)
        _check_fields_exist([one.layout for one in tables])
        tables[0].layout.sheet.notes += [f"Left out {error}" for error in empty]
        return tables

    def _sheets(self, file: Path | pd.DataFrame) -> tuple[list[Sheet], dict[str, Any]]:
        """With the answers about the file as a whole."""
        earlier = [] if self.options.ask_again else list(self.settled.values())
        named = [choice for one in earlier for choice in ReadOptions(**one["options"]).columns.values()]
        recognise = header_recogniser([*self.options.columns.values(), *named])

        def read(encoding: str | None) -> list[Sheet]:
            return read_sheets(file, self.options.model_copy(update={"encoding": encoding}), recognise)

        try:
            return read(self.options.encoding), {}
        except UnsettledError as error:
            doubt = error
        for encoding in {one["showed"].get("encoding") for one in earlier} - {None}:
            with suppress(IngestError):
                sheets = read(encoding)
                if self.settled.get(kind_of(sheets[0]), {}).get("showed", {}).get("encoding") == encoding:
                    return sheets, {}
        if answer := self.answers.get(str(file)):
            return read(answer["encoding"]), dict(answer)
        source, _, problem = doubt.problem.partition(": ")
        self.questions.append(Question(source, str(file), problem, doubt.option, choices=doubt.choices))
        return read(doubt.choices[0]), {}

    def _look_at(self, sheets: list[Sheet], table: str | None, answers: dict[str, Any]) -> list[Found]:
        found, errors = [], []
        for sheet in sheets:
            kind = kind_of(sheet)
            given = answers | dict(self.answers.get(kind, {}))
            inquiry = Inquiry.about(sheet, self.options, given, self.settled.get(kind, {}))
            named = named_table(sheet.tabs[0]) if sheet.tabs and not self.options.table else None
            try:
                whole = sheet if inquiry.options.columns else unfolded(sheet)
                whole = without_ignored(whole, inquiry.options)
                layout = find_layout(unbanded(whole), named or table, inquiry)
                found.append(Found(layout, inquiry, bool(named)))
            except IngestError as error:
                errors.append((len(sheet.cells), error))
        if not found:
            raise max(errors, key=lambda entry: entry[0])[1]
        return found

    def _known_orders(self, layouts: list[Layout]) -> KnownOrders:
        whole = [layout for layout in layouts if layout.table == "work_orders" and not layout.missing]
        columns = [layout.column(name) for layout in whole for name in ("work_order", "notification")]

        def known(keys: pd.Series) -> pd.Series:
            found = self.stored_orders(keys)
            for column in filter(None, columns):
                found |= is_in(keys, keys_of(column.cells))
            return found

        return known


def _chosen(found: list[Found], sheets: list[Sheet]) -> list[Found]:
    """Of a workbook: the sheets named after a table, and those of the first table among the others."""
    largest = max(found, key=lambda one: len(one.layout.sheet.cells))
    usable = [one for one in found if one.is_named or not one.layout.missing]
    if largest.layout.table == "work_orders" and largest not in usable:  # the rest may only sum it up
        usable = usable if any(one.layout.table == "work_orders" for one in usable) else [largest]
    usable = usable or [largest]
    main = min((one.layout.table for one in usable), key=list(TABLES).index)
    chosen = [o for o in usable if o.is_named or o.layout.table == main or not TABLES[o.layout.table].signs]
    notes = chosen[0].layout.sheet.notes
    for sheet in sheets:
        if not any(one.inquiry.sheet is sheet for one in chosen):
            notes += [*sheet.notes, f"Left out {sheet.name}, which has other columns."]
    return chosen


def _check_fields_exist(layouts: list[Layout]) -> None:
    if not any(TABLES[layout.table].keeps_others for layout in layouts):
        fields = [name for layout in layouts for name in TABLES[layout.table].fields]
        for name in (name for layout in layouts for name in layout.picks if name not in fields):
            raise IngestError(f"{layouts[0].table} has no field {name}. {nearest(name, fields)}")


def _files(sources: Sequence[Source], table: str | None) -> Iterator[tuple[Path | pd.DataFrame, str | None]]:
    """Each file, with its table where that is known."""
    for source in sources:
        if isinstance(source, pd.DataFrame):
            yield source, table
        elif not (path := Path(source)).is_dir():
            yield path, table or named_table(path.stem)
        else:
            files = [f for f in sorted(path.glob("[!.~]*")) if f.suffix.lower() in SUFFIXES and f.is_file()]
            if not files:
                raise IngestError(f"{path} holds no CSV, TSV, workbook or Parquet file.")
            yield from ((file, named_table(file.stem) or table) for file in files)
