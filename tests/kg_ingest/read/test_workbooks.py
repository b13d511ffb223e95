import zipfile
from datetime import datetime

import pytest
import xlsxwriter
import xlwt

from kg_ingest.errors import IngestError
from kg_ingest.options import ReadOptions
from kg_ingest.read.sheets import read_sheets
from tests.kg_ingest.reading import Read

HEADER = ["machine", "date", "failure", "downtime"]
DAY = 45306  # 15 January 2024


def xlsx(path, days, time_format="[h]:mm"):
    """One machine merged over rows of these downtimes, off the sheet's corner, and a hidden sheet."""
    with xlsxwriter.Workbook(path) as book:
        date, time = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", time_format))
        sheet, old = book.add_worksheet("Now"), book.add_worksheet("Old")
        sheet.write_row(1, 1, HEADER)
        sheet.merge_range(2, 1, 1 + len(days), 1, "P-1")
        for row, downtime in enumerate(days, 2):
            sheet.write(row, 2, DAY, date)
            sheet.write(row, 3, f"F{row}")
            sheet.write(row, 4, downtime, time)
        old.write_column(0, 0, ["machine", "P-9"])
        old.hide()


def xls(path, days, time_format="[h]:mm"):
    book = xlwt.Workbook()
    sheet, old = book.add_sheet("Now"), book.add_sheet("Old")
    for column, name in enumerate(HEADER, 1):
        sheet.write(1, column, name)
    sheet.write_merge(2, 1 + len(days), 1, 1, "P-1")
    for row, downtime in enumerate(days, 2):
        sheet.write(row, 2, DAY, xlwt.easyxf(num_format_str="yyyy-mm-dd"))
        sheet.write(row, 3, f"F{row}")
        sheet.write(row, 4, downtime, xlwt.easyxf(num_format_str=time_format))
    old.write(0, 0, "machine")
    old.write(1, 0, "P-9")
    old.visibility = 1
    book.save(path)


def cell(text, more=""):
    return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'


def row(*cells, repeats=1):
    return f'<table:table-row table:number-rows-repeated="{repeats}">{"".join(cells)}</table:table-row>'


def save_ods(path, rows, hidden_rows=""):
    spaces = (
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {' '.join(spaces)}><office:automatic-styles>"
            '<style:style style:name="h" style:family="table"><style:table-properties table:display="false"/>'
            "</style:style></office:automatic-styles><office:body><office:spreadsheet>"
            f'<table:table table:name="Now">{rows}</table:table>'
            f'<table:table table:name="Old" table:style-name="h">{hidden_rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


def ods(path, days, time_format=None):
    empty = "<table:table-cell/>"
    rows = [row(empty), row(empty, *map(cell, HEADER))]
    for number, downtime in enumerate(days):
        merged = cell("P-1", f'table:number-rows-spanned="{len(days)}"')
        date = '<table:table-cell office:value-type="date" office:date-value="2024-01-15"/>'
        time = (
            f'<table:table-cell office:value-type="time" office:time-value="PT{downtime * 24:02.0f}H00M00S"/>'
        )
        rows.append(row(empty, "<table:covered-table-cell/>" if number else merged, date, cell(number), time))
    rest = row('<table:table-cell table:number-columns-repeated="16384"/>', repeats=1_048_000)
    save_ods(path, "".join(rows) + rest, row(cell("machine")) + row(cell("P-9")))


@pytest.mark.parametrize("time_format", ["[h]:mm", "h:mm"])
@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_each_kind_of_workbook_gives_the_same_orders(tmp_path, save, time_format):
    save(path := tmp_path / f"a.{save.__name__}", [0.125, 1, 1.125], time_format)
    read = Read(path)
    assert sorted(read["downtime_hours"]) == [3, 24, 27]
    assert set(read["date"]) == {datetime(2024, 1, 15)}
    assert [machine for _, machine in read.links("HAD")] == ["P-1"] * 3


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_a_hidden_sheet_is_left_out_unless_it_is_named(tmp_path, save):
    save(path := tmp_path / f"a.{save.__name__}", [1, 2])
    (sheet,) = read_sheets(path, ReadOptions(), len)
    assert (sheet.tabs, sheet.places["line"].tolist()) == (["Now"], [3, 4])
    assert "hidden: Old" in sheet.notes[0]
    (sheet,) = read_sheets(path, ReadOptions(sheet="Old"), len)
    assert (sheet.cells["machine"].tolist(), sheet.notes) == (["P-9"], [])


def test_a_negative_duration_stays_negative(tmp_path):
    xlsx(tmp_path / "a.xlsx", [-1.5 / 24, 1])
    assert read_sheets(tmp_path / "a.xlsx", ReadOptions(), len)[0].cells["downtime"][0] == "-1:30:00"


def test_a_stray_cell_and_a_huge_merged_range_add_no_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write_row(1, 0, ["P-1", "2024-01-15", "Leak"])
        sheet.merge.append([1, 0, 1_000_000, 0])
        sheet.write(500_000, 2, "stray")
    assert read_sheets(tmp_path / "a.xlsx", ReadOptions(), len)[0].places["line"].tolist() == [2, 500_001]


def test_a_small_workbook_that_would_grow_huge_is_refused(tmp_path):
    long, old = "x" * 30_000, xlwt.Workbook()
    with xlsxwriter.Workbook(tmp_path / "shared.xlsx") as book:
        book.add_worksheet().write_column(0, 0, [long] * 3_000)
    sheet = old.add_sheet("a")
    for number in range(3_000):
        sheet.write(number, 0, long)
    old.save(tmp_path / "shared.xls")
    save_ods(tmp_path / "text.ods", row(cell(long), repeats=100_000))
    save_ods(tmp_path / "cells.ods", row(cell("x", 'table:number-columns-repeated="90"'), repeats=10**6))
    save_ods(tmp_path / "spaces.ods", row(cell('<text:s text:c="2000000000"/>')))
    for path in tmp_path.iterdir():
        with pytest.raises(IngestError, match="would fill the memory"):
            read_sheets(path, ReadOptions(), len)
