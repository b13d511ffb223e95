"""What a zipped workbook holds, measured before it is opened, which lays out every cell in memory."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from kg_ingest.errors import IngestError
from kg_ingest.read.limits import Allowance

Merge = tuple[int, int, int]  # the top row, the column and the bottom row of a merged cell, from 0

_CHUNK = 2**22
_CELL = re.compile(
    rb' r=["\']([A-Z]{1,3})(\d{1,9})["\'][^<>/]*>'
)  # one that is only formatted closes its tag
_ROW = re.compile(rb'row r="(\d{1,9})"')
_SHARED = re.compile(rb' t=["\']s["\'][^<>/]*>\s*<(?:\w+:)?v>(\d{1,9})<')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_SPACES = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}c"


def survey(archive: ZipFile, allowance: Allowance) -> dict[str, list[Merge]] | None:
    """Refuses a workbook that is too much. Gives the merged cells of an ODS file, which its reader lacks."""
    allowance.unpack(sum(entry.file_size for entry in archive.infolist()))
    names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    if "content.xml" in names:
        with archive.open(names["content.xml"]) as content:
            return _survey_ods(content, allowance)
    if "xl/workbook.xml" not in names:
        raise IngestError("it is no XLSX, XLS or ODS workbook. Unpack it, or save it as one of these.")
    lengths: list[int] = []
    if shared := names.get("xl/sharedstrings.xml"):
        for piece in _pieces(archive, shared, b"si>"):
            lengths += map(len, re.split(rb"</(?:\w+:)?si>|<(?:\w+:)?si ?/>", piece)[:-1])
    for name in (name for lower, name in names.items() if "sheet" in lower and lower.endswith(".xml")):
        _survey_xlsx_sheet(_pieces(archive, name, b"row>"), lengths, allowance)
    return None


def _pieces(archive: ZipFile, name: str, tag: bytes) -> Iterator[bytes]:
    """A part of the archive, cut only after this closing tag."""
    piece, last_closing = b"", re.compile(rb".*</(?:\w+:)?" + tag, flags=re.DOTALL)
    with archive.open(name) as part:
        while chunk := part.read(max(_CHUNK, len(piece))):
            piece += chunk
            if whole := last_closing.match(piece):
                yield whole[0]
                piece = piece[whole.end() :]


def _survey_xlsx_sheet(pieces: Iterator[bytes], lengths: list[int], allowance: Allowance) -> None:
    rows = columns = 0
    for piece in pieces:
        if cells := _CELL.findall(piece):
            rows = max(rows, int(cells[-1][1]))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
        else:  # cells need not say where they are
            unnumbered = [row for row in piece.split(b"row>") if b"<c>" in row or b"<c t=" in row]
            rows = max([rows + len(unnumbered), *(int(n) for row in unnumbered for n in _ROW.findall(row))])
            columns = max([columns, *(row.count(b"<c") for row in unnumbered)])
        used = map(int, _SHARED.findall(piece))
        characters = sum(lengths[place] for place in used if place < len(lengths))
        allowance.fill(
            len(cells), characters + max(0, len(piece) - 100 * piece.count(b"<c"))
        )  # with inline text
    allowance.span(rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters[::-1]))


def _survey_ods(content: IO[bytes], allowance: Allowance) -> dict[str, list[Merge]]:
    merges: dict[str, list[Merge]] = defaultdict(list)
    found: list[Merge] = []
    row = rows = columns = 0
    for _, element in iterparse(content):
        if element.tag == f"{_TABLE}table-row":
            repeats, column = _count(element, "rows-repeated"), 0
            for cell in element:
                across = _count(cell, "columns-repeated")
                if len(cell) or cell.get(f"{_OFFICE}value-type"):
                    allowance.fill(repeats * across, repeats * across * _characters(cell))
                    rows, columns = row + repeats, max(columns, column + across)
                    if (down := _count(cell, "rows-spanned")) > 1:
                        found.append((row, column, row + down - 1))
                column += across
            row += repeats
            element.clear()
        elif element.tag == f"{_TABLE}table":
            allowance.span(rows, columns, copies=2)
            merges[element.get(f"{_TABLE}name", "")], found = found, []
            row = rows = columns = 0
    return merges


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _characters(cell: Element) -> int:
    spaces = sum(abs(int(part.get(_SPACES, 0))) for part in cell.iter())
    return spaces + sum(map(len, cell.itertext())) + len(cell.get(f"{_OFFICE}string-value", ""))
